package command

import (
	"bufio"
	"context"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/web"
)

// writePage is replay --html. A stored game has its review if somebody has asked for one.
func (e Env) writePage(ctx context.Context, record query.Record) error {
	if record.Stored {
		c, err := e.signIn(ctx)
		if err != nil {
			return err
		}
		record.Review, err = c.Queries.StoredReview(ctx, c.viewer, record)
		if err != nil {
			return err
		}
		record.Log.Started = record.Log.Started.In(c.Clock.Zone)
	}
	// The page is written in many small pieces, and over SSH each would be a packet.
	buffered := bufio.NewWriter(e.Console)
	if err := web.WriteReplay(buffered, record); err != nil {
		return err
	}
	return buffered.Flush()
}
