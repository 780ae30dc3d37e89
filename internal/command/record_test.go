package command

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"testing"
	"time"
)

type namedRecord struct {
	Name string `json:"name"`
}

// A sampleRecord has every kind of field that a command prints.
type sampleRecord struct {
	namedRecord
	Games   int          `json:"games"`
	Void    bool         `json:"void"`
	Seconds *float64     `json:"seconds"`
	Form    *json.Number `json:"form"`
	At      *string      `json:"at"`
	Moves   []string     `json:"moves"`
}

var samples = []sampleRecord{
	{
		namedRecord{`=Zoë <"1">`}, 3, true, new(2592000.125), new(json.Number("50.0")),
		instant(time.Date(2027, 1, 4, 10, 30, 0, 999, time.FixedZone("", 3600))), []string{"aa", "cb"},
	},
	{namedRecord: namedRecord{"ada"}, At: instant(time.Time{}), Moves: []string{}},
}

func pagesOf(failure error, pages ...[]sampleRecord) iter.Seq2[[]sampleRecord, error] {
	return func(yield func([]sampleRecord, error) bool) {
		for _, page := range pages {
			if !yield(page, nil) {
				return
			}
		}
		yield(nil, failure)
	}
}

func TestRecordsArePrintedExactly(t *testing.T) {
	t.Parallel()
	const header = "name,games,void,seconds,form,at,moves\n"
	const rows = `"'=Zoë <""1"">",3,true,2592000.125,50.0,2027-01-04T09:30:00Z,aa cb` + "\nada,0,false,,,,\n"
	const array = `[
{"name":"=Zoë \u003c\"1\"\u003e","games":3,"void":true,"seconds":2592000.125,"form":50.0,"at":"2027-01-04T09:30:00Z","moves":["aa","cb"]},
{"name":"ada","games":0,"void":false,"seconds":null,"form":null,"at":null,"moves":[]}
]
`
	failure := errors.New("the database is away")
	some, none, failing := pagesOf(nil, nil, samples[:1], samples[1:]), pagesOf(nil), pagesOf(failure)
	for name, c := range map[string]struct {
		as    format
		pages iter.Seq2[[]sampleRecord, error]
		want  string
		err   error
	}{
		"JSON":            {format{json: true}, some, array, nil},
		"JSON of no rows": {format{json: true}, none, "[]\n", nil},
		"JSON that fails": {format{json: true}, failing, "", failure},
		"CSV":             {format{csv: true}, some, header + rows, nil},
		"CSV for Excel":   {format{csv: true, bom: true}, some, "\ufeff" + header + rows, nil},
		"CSV of no rows":  {format{csv: true}, none, header, nil},
		"CSV that fails":  {format{csv: true}, failing, "", failure},
		"text of no rows": {format{}, none, "Nothing.\n", nil},
	} {
		var out strings.Builder
		err := report[sampleRecord, sampleRecord]{record: func(r sampleRecord) sampleRecord { return r }, empty: "Nothing."}.print(&out, c.as, c.pages)
		if out.String() != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v and:\n%s\nwant:\n%s", name, err, &out, c.want)
		}
	}
}
