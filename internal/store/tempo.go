package store

import (
	"context"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Tempos returns the tempo of each of a page of games. It holds little more than
// one long game's events at a time.
func (s *Store) Tempos(ctx context.Context, games []rules.Game) (map[gamelog.ID]rules.Tempo, error) {
	tempos := map[gamelog.ID]rules.Tempo{}
	var ids idList[gamelog.ID]
	events := 0
	for i, g := range games {
		ids, events = append(ids, g.ID), events+g.Events
		if events < gamelog.MaxEvents && i < len(games)-1 {
			continue
		}
		logs, err := s.timesOf(ctx, ids)
		if err != nil {
			return nil, err
		}
		for id, log := range logs {
			tempos[id] = rules.TempoOf(log)
		}
		ids, events = nil, 0
	}
	return tempos, nil
}

// timesOf returns events that have only their times and actions.
func (s *Store) timesOf(ctx context.Context, games idList[gamelog.ID]) (map[gamelog.ID][]gamelog.Event, error) {
	logs, w := map[gamelog.ID][]gamelog.Event{}, new(where)
	w.and(`game`+s.backend.dialect().inList, games)
	return logs, s.read.each(ctx, func(row scanner) error {
		var id gamelog.ID
		var ms int64
		var e gamelog.Event
		err := row.Scan(&id, &ms, &e.Do)
		e.Elapsed = time.Duration(ms) * time.Millisecond
		logs[id] = append(logs[id], e)
		return err
	}, `SELECT game, ms, action FROM events`+w.String()+` ORDER BY game, seq`, w.args...)
}
