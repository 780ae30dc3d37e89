package web

import (
	"time"

	"example.org/gridmatch/internal/budget"
)

// Players come first. Whatever visitors ask for, the pages get a fixed share of the machine.
const (
	maxConnections = 1024
	maxHeaderBytes = 16 << 10 // leaves room for the cookies of other sites in the domain
	maxAddress     = 512      // bytes of a request's path and query

	readTimeout  = 5 * time.Second
	queueTimeout = 5 * time.Second // for a request's turn
	writeTimeout = 30 * time.Second
	idleTimeout  = 10 * time.Second

	requestCost     = time.Second / 500
	requestsAtOnce  = 500
	bytesPerRequest = 32 << 10 // a larger answer counts as several requests

	// Pages are made for one second in so many. Costly ones have a share of their
	// own, so that they never hold up the others.
	pagesOneIn  = 5
	costlyOneIn = 10
	savedWork   = 2 * time.Second // what a quiet spell can save up

	wrongCodeCost    = time.Second / 5
	wrongCodesAtOnce = 20

	unsentBytes = 64 * budget.MiB // of answers that visitors have yet to read
)

// queryTimeout is for the database, while one page is made. Tests lengthen it.
var queryTimeout = 4 * time.Second
