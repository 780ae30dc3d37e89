package web

import "time"

// Under the race detector, SQLite can take longer than a visitor is given to
// read the longest game. No test may depend on the machine's speed.
func init() { queryTimeout = 30 * time.Second }
