// Checks and makes checkpoints and proofs with Go's sumdb packages, for checkpoint-go.bats.
//
//	check ORIGIN PEM HASHES PROOF...   check each proof, and its checkpoint's root
//	make ORIGIN PEM HASHES             for each "SIZE LINE" read, write cp.SIZE and
//	                                   proof.SIZE.LINE, with a new key that goes to PEM
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

const proofStart = "c2sp.org/tlog-proof@v1\nindex "

type store []tlog.Hash

func (s store) ReadHashes(indexes []int64) (hashes []tlog.Hash, _ error) {
	for _, index := range indexes {
		hashes = append(hashes, s[index])
	}
	return hashes, nil
}

func try(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	try(err)
	return value
}

func body(origin string, size int64, tree store) string {
	return fmt.Sprintf("%s\n%d\n%s\n", origin, size, must(tlog.TreeHash(size, tree)))
}

func check(origin string, key note.Verifier, leaves []string, tree store, file string) {
	path, signed, _ := strings.Cut(string(must(os.ReadFile(file))), "\n\n")
	text := must(note.Open([]byte(signed), note.VerifierList(key))).Text
	head := strings.Split(text, "\n")
	size := must(strconv.ParseInt(head[1], 10, 64))
	if !strings.HasPrefix(path, proofStart) || text != body(origin, size, tree) {
		log.Fatalf("%s: wrong first line or checkpoint", file)
	}
	lines := strings.Split(path[len(proofStart):], "\n")
	index := must(strconv.ParseInt(lines[0], 10, 64))
	var proof tlog.RecordProof
	for _, line := range lines[1:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	leaf := tlog.RecordHash([]byte(leaves[index]))
	try(tlog.CheckRecord(proof, size, must(tlog.ParseHash(head[2])), index, leaf))
}

func loadVerifier(origin, file string) note.Verifier {
	block, _ := pem.Decode(must(os.ReadFile(file)))
	key := must(x509.ParsePKIXPublicKey(block.Bytes)).(ed25519.PublicKey)
	return must(note.NewVerifier(must(note.NewEd25519VerifierKey(origin, key))))
}

func newSigner(name, pemFile string) note.Signer {
	private, public, err := note.GenerateKey(rand.Reader, name)
	try(err)
	typed := must(base64.StdEncoding.DecodeString(strings.SplitN(public, "+", 3)[2]))
	der := must(x509.MarshalPKIXPublicKey(ed25519.PublicKey(typed[1:])))
	try(os.WriteFile(pemFile, pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}), 0o666))
	return must(note.NewSigner(private))
}

func makeAll(origin, pemFile string, tree store) {
	signers := []note.Signer{newSigner("witness.example", "witness.pem"), newSigner(origin, pemFile)}
	for {
		var size, line int64
		if _, err := fmt.Scan(&size, &line); err != nil {
			return
		}
		signed := must(note.Sign(&note.Note{Text: body(origin, size, tree)}, signers...))
		proof := fmt.Sprintf("%s%d\n", proofStart, line-1)
		for _, hash := range must(tlog.ProveRecord(size, line-1, tree)) {
			proof += hash.String() + "\n"
		}
		proof += "\n" + string(signed)
		try(os.WriteFile(fmt.Sprintf("cp.%d", size), signed, 0o666))
		try(os.WriteFile(fmt.Sprintf("proof.%d.%d", size, line), []byte(proof), 0o666))
	}
}

func main() {
	job, origin, pemFile, proofs := os.Args[1], os.Args[2], os.Args[3], os.Args[5:]
	leaves := strings.Fields(string(must(os.ReadFile(os.Args[4]))))
	var tree store
	for index, leaf := range leaves {
		tree = append(tree, must(tlog.StoredHashes(int64(index), []byte(leaf), tree))...)
	}
	if job == "make" {
		makeAll(origin, pemFile, tree)
		return
	}
	key := loadVerifier(origin, pemFile)
	for _, file := range proofs {
		check(origin, key, leaves, tree, file)
	}
	fmt.Println(len(proofs), "proofs hold")
}
