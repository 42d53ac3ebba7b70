#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text.h"
#include "schema/ecma_set.h"

/* In these lists a comma ends an entry: the name that PCRE2 knows, and then its other names. */
static const char categories[] =
    "C Other,Cc Control cntrl,Cf Format,Cn Unassigned,Co Private_Use,Cs Surrogate,L Letter,"
    "LC Cased_Letter,Ll Lowercase_Letter,Lm Modifier_Letter,Lo Other_Letter,Lt Titlecase_Letter,"
    "Lu Uppercase_Letter,M Mark Combining_Mark,Mc Spacing_Mark,Me Enclosing_Mark,"
    "Mn Nonspacing_Mark,N Number,Nd Decimal_Number digit,Nl Letter_Number,No Other_Number,"
    "P Punctuation punct,Pc Connector_Punctuation,Pd Dash_Punctuation,Pe Close_Punctuation,"
    "Pf Final_Punctuation,Pi Initial_Punctuation,Po Other_Punctuation,Ps Open_Punctuation,"
    "S Symbol,Sc Currency_Symbol,Sk Modifier_Symbol,Sm Math_Symbol,So Other_Symbol,Z Separator,"
    "Zl Line_Separator,Zp Paragraph_Separator,Zs Space_Separator,";

static const char binary_properties[] =
    "ASCII,AHex ASCII_Hex_Digit,Alpha Alphabetic,Any,Bidi_C Bidi_Control,Bidi_M Bidi_Mirrored,"
    "CI Case_Ignorable,Cased,CWCF Changes_When_Casefolded,CWCM Changes_When_Casemapped,"
    "CWL Changes_When_Lowercased,CWKCF Changes_When_NFKC_Casefolded,CWT Changes_When_Titlecased,"
    "CWU Changes_When_Uppercased,Dash,DI Default_Ignorable_Code_Point,Dep Deprecated,"
    "Dia Diacritic,Emoji,EComp Emoji_Component,EMod Emoji_Modifier,EBase Emoji_Modifier_Base,"
    "EPres Emoji_Presentation,ExtPict Extended_Pictographic,Ext Extender,Gr_Base Grapheme_Base,"
    "Gr_Ext Grapheme_Extend,Hex Hex_Digit,IDSB IDS_Binary_Operator,IDST IDS_Trinary_Operator,"
    "IDC ID_Continue,IDS ID_Start,Ideo Ideographic,Join_C Join_Control,"
    "LOE Logical_Order_Exception,Lower Lowercase,Math,NChar Noncharacter_Code_Point,"
    "Pat_Syn Pattern_Syntax,Pat_WS Pattern_White_Space,QMark Quotation_Mark,Radical,"
    "RI Regional_Indicator,STerm Sentence_Terminal,SD Soft_Dotted,Term Terminal_Punctuation,"
    "UIdeo Unified_Ideograph,Upper Uppercase,VS Variation_Selector,WSpace White_Space space,"
    "XIDC XID_Continue,XIDS XID_Start,";

/* Each is spelled as ranges, which keep their meaning beside anything else in a class. */
bool
ecma_set_of_letter(struct buf *out, char letter)
{
	static const char letters[] = "dDwWsS";
	static const char *const sets[] = {
	    "0-9",
	    "\\x00-/:-\\x{10ffff}",
	    "0-9A-Z_a-z",
	    "\\x00-/:-@\\[-\\^`{-\\x{10ffff}",
	    ("\\t-\\r \\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}"
	     "\\x{3000}\\x{feff}"),
	    ("\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"
	     "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}"
	     "\\x{ff00}-\\x{10ffff}"),
	};
	const char *found = memchr(letters, letter, sizeof letters - 1);

	if (found != NULL)
		buf_string(out, sets[found - letters]);
	return found != NULL;
}

/* The first name of the entry that has this name, or an empty span. */
static struct span
look_up(const char *list, struct span name)
{
	for (const char *entry = list, *at = list; *at != '\0'; at++) {
		struct span word = {at, strcspn(at, " ,")};

		if (span_equal(word, name))
			return (struct span){entry, strcspn(entry, " ,")};
		at += word.len;
		if (*at == ',')
			entry = at + 1;
	}
	return SPAN("");
}

static bool
add_property(struct buf *out, const char *kind, struct span name, bool negated)
{
	buf_printf(out, "\\%c{%s%.*s}", negated ? 'P' : 'p', kind, (int)name.len, name.at);
	return name.len > 0;
}

/* Scripts come with each version of Unicode, so PCRE2 is asked whether it knows this one. */
static bool
add_script(struct buf *out, const char *kind, struct span name, bool negated)
{
	enum { LONGEST_NAME = 40 };
	size_t start = out->len;

	if (name.len == 0 || name.len > LONGEST_NAME || name.at[0] == ascii_lower(name.at[0]))
		return false;
	for (size_t i = 0; i < name.len; i++)
		if (!ascii_letter(name.at[i]) && name.at[i] != '_')
			return false;
	add_property(out, kind, name, negated);
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)out->at + start, out->len - start, PCRE2_UTF,
	                                 &(int){0}, &(PCRE2_SIZE){0}, NULL);
	bool known = code != NULL;

	pcre2_code_free(code);
	return known;
}

bool
ecma_set_of_property(struct buf *out, struct span name, bool negated)
{
	if (span_take(&name, "Script=") || span_take(&name, "sc="))
		return add_script(out, "sc:", name, negated);
	if (span_take(&name, "Script_Extensions=") || span_take(&name, "scx="))
		return add_script(out, "scx:", name, negated);
	if (span_is(name, "Assigned"))
		return add_property(out, "", SPAN("Cn"), !negated);
	bool category = span_take(&name, "General_Category=") || span_take(&name, "gc=");
	struct span known = look_up(categories, name);

	if (known.len == 0 && !category)
		known = look_up(binary_properties, name);
	return add_property(out, "", known, negated);
}
