//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"net"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// BenchmarkHogs fills the default limit of sessions with the costliest command, and reads no answer.
// Ten players move meanwhile, and before it for the baseline.
func BenchmarkHogs(b *testing.B) {
	const connections, each = 245, 4
	var log bytes.Buffer
	must(b, rig.LongestLog().Write(&log))
	for _, addresses := range []int{1, 50} {
		b.Run(fmt.Sprint(addresses, "-addresses"), func(b *testing.B) {
			s := gridmatch(b, database.BareSQLite(b))
			players, moves := gather(s, 10, standard, ownBoard), pace{20, moveAndUndo}
			calm := moves.press(s, players)
			before, most := s.kib(), 0.0
			var hogs []*client.Conn
			for i := range min(connections, 200*addresses) {
				from := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 1, byte(1+i%addresses))}}
				hogs = append(hogs, client.Dial(b, s.Addr, client.Via(func(addr string) (net.Conn, error) { return from.Dial("tcp", addr) })))
			}
			for i := range each * len(hogs) {
				go hog(hogs[i%len(hogs)], log.Bytes())
			}
			figures := make(chan map[string]float64, 1)
			go func() { figures <- moves.press(s, players) }()
			for len(figures) == 0 {
				most = max(most, s.kib())
				time.Sleep(50 * time.Millisecond)
			}
			for _, conn := range hogs {
				conn.Drop()
			}
			time.Sleep(15 * time.Second)
			busy := <-figures
			report(b, map[string]float64{
				"most-added-MiB": (most - before) / 1024, "left-MiB": (s.kib() - before) / 1024,
				"calm-p50-ms": calm[keyP50], keyP50: busy[keyP50], keyP99: busy[keyP99],
			})
		})
	}
}

// hog ends early if the server turns it away.
func hog(conn *client.Conn, log []byte) {
	session, err := conn.SSH.NewSession()
	if err != nil {
		return
	}
	session.Stdin = bytes.NewReader(log)
	_, _ = session.StdoutPipe()
	_ = session.Run("replay - --html")
}
