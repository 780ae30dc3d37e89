package main

import "testing"

// The tests of each limit lower it, so none of them would notice a changed default.
func TestTheManualHasTheDefaultLimits(t *testing.T) {
	t.Parallel()
	page, flags := string(read(t, "../../docs/limits.md")), newHost(t.Context()).serve().Flags()
	for _, limit := range []struct{ flag, value, written string }{
		{"max-sessions", "1000", "1,000"},
		{"max-per-address", "200", "200"},
		{"idle-timeout", "30m0s", "30 min"},
	} {
		got := flags.Lookup(limit.flag).DefValue
		if got != limit.value {
			t.Errorf("--%s is %s by default, want %s", limit.flag, got, limit.value)
		}
		contains(t, page, "| "+limit.written+" (`--"+limit.flag+"`)")
	}
}
