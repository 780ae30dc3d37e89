package term

import (
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/time/rate"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/term/render"
)

const (
	// A key is drawn at once. Only a flood of them meets this limit.
	framesPerSecond, frameBurst = 60, 6

	// The buffers between here and a client can hold minutes of frames for a slow
	// link. So after this many bytes the client is pinged, and it must answer
	// before twice as many have been sent.
	bytesPerPing = 16 << 10
	// pingPatience keeps the screen alive for a client that answers no pings.
	pingPatience = 10 * time.Second

	// largestPart fits one TCP segment. The SSH library keeps two buffers for each
	// session, both as large as the largest write that it has ever been given.
	largestPart = 1400

	// mostExtra bounds the sequences that wait for a client beside its frame.
	mostExtra = 64 << 10
)

// A screen carries frames to the terminal. Showing one never waits for the
// client: a frame that has not been sent yet is replaced by the next.
type screen struct {
	console *Console
	failed  func(report string) // is told of a panic
	closing chan struct{}

	mu      sync.Mutex
	newest  render.Frame
	unsent  bool   // there is something new to send
	resized bool   // since the last frame that was sent
	extra   []byte // to send after the frame
	sending bool   // a worker has the job; an idle screen has none
	closed  bool
	senders sync.WaitGroup

	// These belong to whoever is sending.
	renderer *render.Renderer
	pace     *rate.Limiter
	unpinged int
	answered chan struct{} // closed when the last ping has been answered
}

func newScreen(c *Console, failed func(report string)) *screen {
	return &screen{
		console: c, failed: failed, closing: make(chan struct{}),
		renderer: render.New(c.traits.Profile), pace: rate.NewLimiter(framesPerSecond, frameBurst),
	}
}

// show sets the frame to send, which is sent whole if the window has been resized.
// It reports whether the caller must call sendAll.
func (s *screen) show(frame render.Frame, resized bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if frame.Equal(&s.newest) && !resized {
		return false
	}
	s.newest = frame
	s.resized = s.resized || resized
	return s.claim()
}

// Write has sequences sent that draw nothing, such as those for the clipboard.
func (s *screen) Write(sequences []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.extra) < mostExtra {
		s.extra = append(s.extra, sequences...)
		s.wake()
	}
	return len(sequences), nil
}

func (s *screen) wake() {
	if s.claim() {
		s.console.client.Workers.start(s.sendAll)
	}
}

// claim notes that there is something to send. If nobody is sending, it gives the
// caller that job and reports true.
func (s *screen) claim() bool {
	s.unsent = true
	if s.sending || s.closed {
		return false
	}
	s.sending = true
	s.senders.Add(1)
	return true
}

func (s *screen) sendAll() {
	defer s.senders.Done()
	defer func() {
		value := recover()
		if value != nil {
			s.failed(fault.PanicReport(value))
		}
	}()
	for more := true; more; more = s.goOn() {
		s.wait(s.pace.Reserve().Delay(), nil)
		s.unpinged += s.send()
		if s.unpinged >= bytesPerPing {
			s.ping()
		}
	}
}

// goOn reports whether there is more to send, and if not gives up the job.
func (s *screen) goOn() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sending = s.unsent
	return s.sending
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// send writes the newest frame, and returns how many bytes that took.
func (s *screen) send() int {
	s.mu.Lock()
	frame, resized, extra := s.newest, s.resized, s.extra
	s.unsent, s.resized, s.extra = false, false, nil
	s.mu.Unlock()

	if resized {
		s.renderer.Forget()
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	// A terminal that can is asked to show the parts of a large frame together.
	const hold, release = ansi.SetModeSynchronizedOutput, ansi.ResetModeSynchronizedOutput
	out := s.renderer.Draw(append((*buffer)[:0], hold...), frame)
	out = append(append(out, extra...), release...)
	*buffer = out
	bare := out[len(hold) : len(out)-len(release)]
	if len(bare) <= largestPart || s.console.kind <= monochrome {
		out = bare
	}
	for part := range slices.Chunk(out, largestPart) {
		_, _ = s.console.Write(part) // a client that has gone also ends the input
	}
	return len(out)
}

// ping waits for the answer to the last ping, and sends another.
func (s *screen) ping() {
	s.unpinged = 0
	ping := s.console.client.Ping
	if ping == nil || s.answered != nil && !s.wait(pingPatience, s.answered) {
		return
	}
	answered := make(chan struct{})
	s.answered = answered
	go func() {
		defer close(answered)
		ping()
	}()
}

// wait reports whether done was closed within a time. Closing the screen cuts it short.
func (s *screen) wait(limit time.Duration, done <-chan struct{}) bool {
	if limit <= 0 {
		return false
	}
	select {
	case <-done:
		return true
	case <-time.After(limit):
	case <-s.closing:
	}
	return false
}

// close sends the last frame, and leaves the terminal as it was found. It must
// be called only once.
func (s *screen) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	close(s.closing)
	s.senders.Wait()
	_, _ = s.console.Write(s.renderer.Close(nil)) // there is nobody to tell
}
