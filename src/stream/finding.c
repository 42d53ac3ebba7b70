#include "stream/finding.h"
#include "base/output.h"
#include "json/write.h"

#define RESULT_OPENING "{\n  \"policy_violations\": ["

struct finding
finding_broken(const char *policy, struct span message, const char *file, uint64_t line)
{
	return (struct finding){span_of(policy), SPAN("CRITICAL"), message, file, line, true};
}

void
finding_write_indented(struct buf *out, struct span policy, struct span severity,
                       struct span message)
{
	buf_string(out, "    {\n      \"message\": ");
	json_write_ascii(out, message);
	buf_string(out, ",\n      \"policy\": ");
	json_write_ascii(out, policy);
	buf_string(out, ",\n      \"severity\": ");
	json_write_ascii(out, severity);
	buf_string(out, "\n    }");
}

void
finding_write(struct buf *out, const struct finding *finding)
{
	buf_string(out, "{\"message\":");
	json_write_string(out, finding->message);
	buf_string(out, ",\"policy\":");
	json_write_string(out, finding->policy);
	buf_string(out, ",\"severity\":");
	json_write_string(out, finding->severity);
	if (finding->file != NULL) {
		buf_string(out, ",\"source\":{\"file\":");
		json_write_string(out, span_of(finding->file));
		if (finding->line > 0) {
			buf_string(out, ",\"line\":");
			buf_number(out, finding->line);
		}
		buf_char(out, '}');
	}
	buf_char(out, '}');
}

static void
write_collected(struct findings *findings, const struct finding *finding)
{
	struct buf *message = &findings->message;

	message->len = 0;
	if (finding->broken && finding->file != NULL) {
		buf_string(message, finding->file);
		if (finding->line > 0) {
			buf_char(message, ':');
			buf_number(message, finding->line);
		}
		buf_string(message, ": ");
	}
	buf_span(message, finding->message);
	buf_string(&findings->text, findings->count == 1 ? RESULT_OPENING "\n" : ",\n");
	finding_write_indented(&findings->text, finding->policy, finding->severity,
	                       buf_view(message));
}

void
findings_add(struct findings *findings, const struct finding *finding)
{
	findings->count++;
	if (findings->divert != NULL) {
		findings->divert(findings->context, finding);
		return;
	}
	findings->text.len = 0;
	if (findings->collect) {
		write_collected(findings, finding);
	} else {
		finding_write(&findings->text, finding);
		buf_char(&findings->text, '\n');
	}
	output(buf_view(&findings->text));
}

void
findings_broken(struct findings *findings, const char *policy, const char *file, uint64_t line,
                const char *format, ...)
{
	struct buf message = {0};
	va_list arguments;

	va_start(arguments, format);
	buf_vprintf(&message, format, arguments);
	va_end(arguments);

	struct finding finding = finding_broken(policy, buf_view(&message), file, line);
	findings_add(findings, &finding);
	buf_free(&message);
}

void
findings_finish(struct findings *findings)
{
	if (findings->collect && findings->divert == NULL)
		output(findings->count > 0 ? SPAN("\n  ]\n}\n") : SPAN(RESULT_OPENING "]\n}\n"));
	buf_free(&findings->text);
	buf_free(&findings->message);
}

void
finding_pack(struct buf *out, const struct finding *finding)
{
	buf_add(out, finding, sizeof *finding);
	buf_span(out, finding->policy);
	buf_span(out, finding->severity);
	buf_span(out, finding->message);
}

struct finding
finding_unpack(struct note *note)
{
	struct finding finding;

	memcpy(&finding, span_cut(&note->bytes, sizeof finding).at, sizeof finding);
	finding.policy = span_cut(&note->bytes, finding.policy.len);
	finding.severity = span_cut(&note->bytes, finding.severity.len);
	finding.message = span_cut(&note->bytes, finding.message.len);
	return finding;
}
