package command

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// A record is one row of JSON or CSV. Its fields are promised to scripts.
type record []field

type field struct {
	name  string
	value value
}

type value struct{ json, csv string }

var missing = value{"null", ""}

func number(n int) value { return value{strconv.Itoa(n), strconv.Itoa(n)} }

func boolean(b bool) value { return value{strconv.FormatBool(b), strconv.FormatBool(b)} }

func text[T ~string](t T) value {
	quoted, _ := json.Marshal(t) // a string always encodes
	v := value{string(quoted), string(t)}
	// No valid name starts like a formula, but nothing else may get to run either.
	if strings.IndexAny(v.csv, "=+-@\t\r") == 0 {
		v.csv = "'" + v.csv
	}
	return v
}

func optional[T ~string](t T) value {
	if t == "" {
		return missing
	}
	return text(t)
}

func instant(t time.Time) value {
	if t.IsZero() {
		return missing
	}
	return text(t.UTC().Format(time.RFC3339))
}

func texts(all []string) value {
	quoted, _ := json.Marshal(append([]string{}, all...)) // strings always encode
	return value{string(quoted), strings.Join(all, " ")}
}

func (r record) json() string {
	return "{" + strings.Join(r.each(func(f field) string { return `"` + f.name + `":` + f.value.json }), ",") + "}"
}

func (r record) each(get func(field) string) []string {
	all := make([]string, len(r))
	for i, f := range r {
		all[i] = get(f)
	}
	return all
}
