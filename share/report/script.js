// Filters, and links into closed calls. The page is whole without this.
"use strict";

/**
 * Show only the rows that hold each word searched for, and match each list's choice.
 * @param {HTMLElement} bar
 * @returns {void}
 */
function enableFilter(bar) {
	const section = bar.closest("section");
	const rows = [...section.querySelectorAll(bar.dataset.rows)];
	const texts = rows.map((row) => row.textContent.toLowerCase());
	const choices = [...bar.querySelectorAll("select")];

	function apply() {
		const words = bar.querySelector("input").value.toLowerCase().split(/\s+/).filter(Boolean);
		const chosen = choices.filter((choice) => choice.value !== "");
		const filtering = words.length + chosen.length > 0;

		rows.forEach((row, index) => {
			row.hidden = !words.every((word) => texts[index].includes(word)) ||
				!chosen.every((choice) => row.dataset[choice.name] === choice.value);
		});
		for (const run of section.querySelectorAll(".run")) {
			run.hidden = filtering && run.querySelector(".call:not([hidden])") === null;
			run.open ||= filtering && !run.hidden;
		}
		const shown = rows.filter((row) => !row.hidden).length;
		bar.querySelector("output").value = `${shown} of ${rows.length} shown`;
	}

	bar.addEventListener("input", apply);
	addEventListener("pageshow", apply); // A browser may restore the fields on reload.
	bar.hidden = false;
	apply();
}

/**
 * Open the call that a link names, whatever was hiding it, and move the keyboard there.
 * @param {string} fragment
 * @returns {void}
 */
function revealCall(fragment) {
	const call = document.getElementById(fragment.slice(1));

	if (!call?.matches(".call")) return;
	if (call.hidden) {
		for (const field of document.querySelectorAll("#runs input, #runs select")) field.value = "";
		document.querySelector("#runs .filters").dispatchEvent(new Event("input"));
	}
	call.open = call.closest(".run").open = true;
	call.scrollIntoView({ block: "center" });
	call.querySelector("summary").focus();
}

document.querySelectorAll(".filters").forEach(enableFilter);
addEventListener("click", (event) => {
	const link = event.target.closest('a[href^="#call-"]');

	// After the browser's own jump, which would take the focus away again.
	if (link) setTimeout(revealCall, 0, link.hash);
});
revealCall(location.hash);
