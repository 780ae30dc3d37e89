package gamelog_test

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"example.org/gridmatch/internal/gamelog"
)

const sample = `{"format":"gridmatch","version":1,"game":"7KQ2M9XD","player":"zoë","mode":"ladder","board":"aaa/bbb/cdc","started":"2027-01-05T10:00:00Z"}
{"ms":1840,"do":"move","at":"aa","cleared":3}
{"ms":5100,"do":"undo","cleared":0}
{"ms":5900,"do":"redo","cleared":3}
{"ms":6000,"do":"hint","cleared":3}
{"ms":48000,"do":"move","at":"bc","cleared":6}
{"ms":48000,"do":"finish","cleared":6}
`

func asUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func savedForms() map[string]string {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	return map[string]string{
		"as written":        sample,
		"CRLF":              crlf,
		"CR":                strings.ReplaceAll(sample, "\n", "\r"),
		"CRCRLF":            strings.ReplaceAll(sample, "\n", "\r\r\n"),
		"byte-order mark":   "\ufeff" + sample,
		"PowerShell":        asUTF16("\ufeff"+crlf, binary.LittleEndian),
		"UTF-16BE":          asUTF16("\ufeff"+sample, binary.BigEndian),
		"blank lines":       "\n" + strings.ReplaceAll(sample, "\n", "\n \n"),
		"no last newline":   strings.TrimSpace(sample),
		"space in the time": regexp.MustCompile(`(-\d\d)T`).ReplaceAllString(sample, "$1 "),
		"lower-case time":   regexp.MustCompile(`T[\d:.]+Z`).ReplaceAllStringFunc(sample, strings.ToLower),
		"unknown fields":    strings.ReplaceAll(sample, "}", `,"note":{"by":[1]}}`),
	}
}

func TestLogReadsHoweverItWasSaved(t *testing.T) {
	for name, saved := range savedForms() {
		log, err := gamelog.Read(iotest.OneByteReader(strings.NewReader(saved)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var written strings.Builder
		if err := log.Write(&written); err != nil || written.String() != sample {
			t.Errorf("%s: came back as %s%v", name, &written, err)
		}
		if last, err := log.Last(); err != nil || last.State != gamelog.Finished || last.Undos != 1 || last.Hints != 1 {
			t.Errorf("%s: ended as %+v, %v", name, last, err)
		}
	}
}

var damage = []struct {
	old, replacement, want string
	valid                  int
}{
	{`"version":1,"game":"7KQ2M9XD"`, `"version":2,"game":{}`, "line 1: this log is version 2", 0},
	{`"gridmatch"`, `"other"`, "line 1: no GridMatch header", 0},
	{`aaa/bbb`, `aa/bbb`, "line 1: the rows are ragged", 0},
	{`"ladder"`, `"\u001b[2J"`, `line 1: the mode "\x1b[2J"`, 0},
	{`"at":"aa"`, `"at":"cb"`, "line 2: cb is a group of only 1", 0},
	{`"undo","cleared":0`, `"undo"`, `line 3: "cleared" is missing`, 1},
	{`"do":"undo",`, ``, `line 3: "do" is missing`, 1},
	{`"undo","cleared":0}`, `"und`, "line 3: this is not valid JSON", 1},
	{`{"ms":5900`, "\r\n\r\n" + `{"ms":"soon"`, `line 6: the field "ms" cannot be string`, 2},
	{`"redo","cleared":3`, `"redo","cleared":9`, "line 4: wrong score: the log says 9 cleared, and the moves make 3", 2},
	{`"hint"`, `"finish"`, "line 5: the game cannot finish", 3},
	{`"hint"`, `"abandon"`, "line 6: the game is already abandoned", 4},
	{`"finish"`, `"undo"`, "line 7: no legal move is left", 5},
}

func TestDamagedLogGivesTheValidPartAndNamesTheLine(t *testing.T) {
	for _, c := range damage {
		log, err := gamelog.Read(strings.NewReader(strings.Replace(sample, c.old, c.replacement, 1)))
		if err == nil {
			log, err = log.Valid()
		}
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || len(log.Events) != c.valid {
			t.Errorf("got %d events and %v; want %d and %s", len(log.Events), err, c.valid, c.want)
		}
	}
}

func TestAuditReportsEveryWrongScore(t *testing.T) {
	log, _ := gamelog.Read(strings.NewReader(strings.ReplaceAll(sample, `"cleared":6`, `"cleared":9`)))
	if last, faults := log.Audit(); len(faults) != 2 || last.Cleared() != 6 {
		t.Errorf("got score %d and faults %v", last.Cleared(), faults)
	}
}

func TestOversizedLogsAreRefused(t *testing.T) {
	header, _, _ := strings.Cut(sample, "\n")
	for want, text := range map[string]string{
		"larger than 16 MiB":     sample + strings.Repeat("x", 16<<20),
		"more than 20000 events": header + strings.Repeat("\n"+`{"ms":1,"do":"hint","cleared":0}`, gamelog.MaxEvents+2),
		"the log is empty":       "\n",
	} {
		if _, err := gamelog.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIDIgnoresCaseSpacesDashesAndLookalikes(t *testing.T) {
	for _, text := range []string{"7KQ2M9X1", "7kq2-m9xl", " 7KQ2 M9XI"} {
		if id, err := gamelog.ParseID(text); err != nil || id.String() != "7KQ2M9X1" {
			t.Errorf("%q: got %v, %v", text, id, err)
		}
	}
	for _, text := range []string{"", "7KQ2M9X", "7KQ2M9XDD", "7KQ2M9XU", "00000000"} {
		if id, err := gamelog.ParseID(text); err == nil {
			t.Errorf("%q was read as %v", text, id)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, saved := range savedForms() {
		f.Add(saved)
	}
	for _, c := range damage {
		f.Add(strings.Replace(sample, c.old, c.replacement, 1))
	}
	f.Add(strings.Replace(sample, "zoë", `\u001b]0;x\u0007`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		log, _ := gamelog.Read(strings.NewReader(text))
		if strings.ContainsAny(log.Player, "\x1b\a\n") {
			t.Errorf("the player %q is not plain text", log.Player)
		}
		valid, _ := log.Valid()
		if _, faults := valid.Audit(); len(faults) > 0 {
			t.Errorf("the valid part has faults: %v", faults)
		}
	})
}
