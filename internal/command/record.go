package command

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"example.org/gridmatch/internal/roster"
)

// A record is a struct that is one row of JSON or CSV. Its json tags name its
// fields in both, and they and their order are promised to scripts. A nil
// pointer is a missing value: null in JSON, and an empty cell in CSV.

// given returns a value that is missing unless it is known.
func given[T any](known bool, value T) *T {
	if !known {
		return nil
	}
	return &value
}

// optional returns a value that is missing if it is zero or empty.
func optional[T comparable](value T) *T {
	var zero T
	return given(value != zero, value)
}

func instant(t time.Time) *string { return given(!t.IsZero(), t.UTC().Format(time.RFC3339)) }

// printObject prints one record as a line of JSON.
func printObject[Record any](e Env, record Record) error {
	return json.NewEncoder(e.Console).Encode(record)
}

// columnsOf lists a record's fields in the order that JSON has them.
func columnsOf[Record any]() (columns []reflect.StructField) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Record]()) {
		if !field.Anonymous {
			columns = append(columns, field)
		}
	}
	return columns
}

func csvHeader(columns []reflect.StructField) (names []string) {
	for _, column := range columns {
		names = append(names, column.Tag.Get("json"))
	}
	return names
}

func csvRow[Record any](columns []reflect.StructField, record Record) (cells []string) {
	fields := reflect.ValueOf(record)
	for _, column := range columns {
		cells = append(cells, csvCell(reflect.Indirect(fields.FieldByIndex(column.Index))))
	}
	return cells
}

func csvCell(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Invalid: // a nil pointer
		return ""
	case reflect.String:
		return roster.Guard(value.String())
	case reflect.Slice:
		return roster.Guard(strings.Join(value.Interface().([]string), " "))
	case reflect.Float64:
		return strconv.FormatFloat(value.Float(), 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
