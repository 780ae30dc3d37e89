package store

import (
	"errors"

	"example.org/gridmatch/internal/rules"
)

func isRefusal(err error) bool {
	_, ok := errors.AsType[rules.Refusal](err)
	return ok
}

func trouble(b backend, err error) error {
	if err == nil || rules.IsTrouble(err) || isRefusal(err) {
		return err
	}
	cause := b.explain(err)
	if cause != "" {
		return &rules.Trouble{Cause: cause, Err: err}
	}
	return &rules.Trouble{Cause: "the database failed", Err: err}
}
