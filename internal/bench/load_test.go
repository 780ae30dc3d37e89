//go:build linux

package bench

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/errgroup"
)

// How long a key may take before it counts as late, and as lost.
const (
	late = 2 * time.Second
	lost = time.Minute
)

// A window is a terminal's size. The zero window is line mode.
type window struct{ width, height int }

var standard = window{80, 24}

// A player only notes that output has come, since an emulator for each would
// take the cores that the server needs.
type player struct {
	keys      io.Writer
	answered  chan struct{}
	prompted  chan struct{}
	received  atomic.Int64
	connected time.Duration // from dialling to the first screen
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (p *player) Write(output []byte) (int, error) {
	p.received.Add(int64(len(output)))
	signal(p.answered)
	if bytes.Contains(output, []byte("-->")) {
		signal(p.prompted)
	}
	return len(output), nil
}

// send types, and returns how long it was until a signal.
func (p *player) send(keys string, until chan struct{}) time.Duration {
	select {
	case <-until:
	default:
	}
	start := time.Now()
	_, _ = io.WriteString(p.keys, keys) // a failure shows as no answer
	select {
	case <-until:
	case <-time.After(lost):
	}
	return time.Since(start)
}

func (p *player) press(keys string) time.Duration { return p.send(keys, p.answered) }

func connect(b *testing.B, addr, name string, w window) (*player, error) {
	p, start := &player{answered: make(chan struct{}, 1), prompted: make(chan struct{}, 1)}, time.Now()
	_, private, _ := ed25519.GenerateKey(nil) // neither of these can fail
	key, _ := ssh.NewSignerFromKey(private)
	conn, err := ssh.Dial("tcp", addr, &ssh.ClientConfig{
		User: name, Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return nil, err
	}
	b.Cleanup(func() { conn.Close() })
	session, err := conn.NewSession()
	if err == nil && w != (window{}) {
		err = session.RequestPty("xterm-256color", w.height, w.width, nil)
	}
	if err == nil {
		session.Stdout = p
		p.keys, err = session.StdinPipe()
	}
	if err == nil {
		err = session.Shell()
	}
	if err != nil {
		return nil, err
	}
	select {
	case <-p.prompted:
		p.connected = time.Since(start)
		return p, nil
	case <-time.After(30 * time.Second):
		return nil, errors.New("no first screen came")
	}
}

// gather connects players, eight at a time, and has each type a line if there is one.
func gather(s server, n int, w window, line func(i int) string) []*player {
	players := make([]*player, n)
	var group errgroup.Group
	group.SetLimit(8)
	for i := range players {
		group.Go(func() (err error) {
			if players[i], err = connect(s.b, s.Addr, fmt.Sprintf("p%d-%d", s.Pid, i), w); err == nil && line != nil {
				players[i].press(line(i) + "\r")
			}
			return err
		})
	}
	must(s.b, group.Wait())
	return players
}

// pause is a person's time between keys.
func pause() time.Duration { return 200*time.Millisecond + rand.N(1600*time.Millisecond) }

func aboutASecond() { time.Sleep(pause()) }

// everyone runs a function for each player at once, and returns all the times that they noted.
func everyone[P any](players []P, play func(P) []time.Duration) (times []time.Duration) {
	var group sync.WaitGroup
	var mu sync.Mutex
	for _, p := range players {
		group.Go(func() {
			own := play(p)
			mu.Lock()
			defer mu.Unlock()
			times = append(times, own...)
		})
	}
	group.Wait()
	return times
}
