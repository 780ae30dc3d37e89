//go:build unix

package check

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.org/gridmatch/internal/pty"
)

// A run is one start of a program, on a terminal of its own.
type run struct {
	program     *program
	cmd         *exec.Cmd
	ended       chan struct{}
	master, tty *os.File
	fd          int // the master's, which does not block
	watch       *watch

	output  []byte
	usage   usage
	scanned time.Time
	printed time.Time
}

// How often a run is looked at. The wait doubles while nothing is printed. Most
// answers come before scanWait, and so without the cost of a look at every process.
const (
	shortestWait = 500 * time.Microsecond
	scanWait     = 8 * time.Millisecond
	longestWait  = 20 * time.Millisecond
)

// Available returns ErrNoTerminals if this machine has none.
func Available() error {
	master, tty, err := openTerminal()
	if err != nil {
		return err
	}
	return errors.Join(tty.Close(), master.Close())
}

func openTerminal() (master, tty *os.File, err error) {
	master, tty, err = pty.Open()
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrNoTerminals, err)
	}
	return master, tty, nil
}

func (p *program) start() (*run, error) {
	if err := p.ctx.Err(); err != nil {
		return nil, err
	}
	master, tty, err := openTerminal()
	if err != nil {
		return nil, err
	}
	r := &run{program: p, master: master, tty: tty, ended: make(chan struct{}), cmd: exec.Command(p.argv[0], p.argv[1:]...)}
	pty.Attach(r.cmd, tty)
	// A database's URL may hold its password. The reader follows no cursor, as on a dumb terminal.
	r.cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GRIDMATCH_DATABASE=") }), "TERM=dumb")
	_ = pty.Resize(master, 200, 60) // few programs ask
	r.fd = int(master.Fd())
	err = unix.SetNonblock(r.fd, true)
	if err == nil {
		r.watch, err = startWatched(r.cmd, tty.Name())
	}
	if err != nil {
		tty.Close()
		master.Close()
		return nil, startFailure(err)
	}
	go func() {
		_ = r.cmd.Wait() // exit reads the status
		close(r.ended)
	}()
	return r, nil
}

func startFailure(err error) error {
	if errors.Is(err, syscall.ENOEXEC) {
		return errors.New("it is not a program for this kind of machine: compile it here, or start a script with a #! line")
	}
	return fmt.Errorf("it could not be started: %w", err)
}

// stop ends the program and everything that it started.
func (r *run) stop() {
	_ = unix.Kill(-r.cmd.Process.Pid, unix.SIGKILL) // they may all have ended
	r.tty.Close()
	r.master.Close() // or macOS would keep a process until its output was read
	<-r.ended
	r.watch.sweep()
}

// ask types a line, and returns the lines of the answer.
func (r *run) ask(typed string) ([]string, *finding) {
	r.output = r.output[:0]
	_, _ = unix.Write(r.fd, []byte(typed+"\r")) // await finds out if nobody takes it
	return r.await(typed, r.program.limits.cpu)
}

// await collects output until the program waits for input. If it never does, the
// finding reads on from "the program".
func (r *run) await(typed string, cpuLimit time.Duration) ([]string, *finding) {
	f := r.wait(typed, cpuLimit)
	return withoutEcho(r.output, typed), f
}

func (r *run) wait(typed string, cpuLimit time.Duration) *finding {
	p := r.program
	began, cpuBefore := time.Now(), r.usage.cpu
	var w wait
	var slept, cpu time.Duration
	defer func() { p.spent += slept + cpu }()
	for pause, counted := shortestWait, began; p.ctx.Err() == nil; pause = min(2*pause, longestWait) {
		ended := r.hasEnded()
		if r.collect(pause) {
			pause, w.quiet = shortestWait, 0
		}

		// The order matters: input is taken, then answered, and only then is the next read begun.
		w.unread = !p.limits.blind && r.watch.unread()
		if w.scanned = pause >= scanWait || time.Since(r.scanned) > longestWait; w.scanned {
			if !p.limits.blind {
				r.usage = r.watch.usage()
			}
			w.usage, r.scanned = r.usage, time.Now()
			if !w.busy {
				nap := min(time.Since(counted), 2*longestWait) // any more is this process being kept waiting
				slept, w.quiet = slept+nap, min(w.quiet+nap, time.Since(r.printed))
			}
			counted, cpu = r.scanned, min(max(w.cpu-cpuBefore, 0), time.Since(began))
		}
		w.reading = !p.limits.blind && r.watch.reading()
		printed := r.collect(0)
		w.lines = withoutEcho(r.output[max(len(r.output)-widest, 0):], typed) // enough to find a prompt in

		switch {
		case len(r.output) > p.limits.output:
			return &finding{halt: stopped, what: "printed without end", cause: "A loop that prints never ends, or never reads the next input."}
		case ended:
			return r.exit()
		case r.usage.memory > p.limits.memory:
			return &finding{halt: stopped, what: fmt.Sprintf("used more than %d MiB of memory", p.limits.memory>>20), cause: "A loop that allocates never ends."}
		case r.usage.processes > p.limits.processes:
			return &finding{halt: stopped, what: fmt.Sprintf("started more than %d processes", p.limits.processes)}
		case !printed && p.answered(w):
			p.learn(w)
			return nil
		case cpu > cpuLimit:
			p.limits.cpu = min(p.limits.cpu, standardLimits.cpu/4) // the same loop is likely to be met in every part
			return &finding{halt: stopped, what: "hung, computing without end", cause: "A loop's condition never becomes false."}
		case slept > p.limits.sleep || time.Since(began) > p.limits.clock:
			p.limits.sleep = min(p.limits.sleep, standardLimits.sleep/4)
			return &finding{halt: stopped, what: "hung, without asking for more input", cause: "It is asleep, or waiting for something other than the keyboard."}
		case printed:
			w.quiet = 0
		}
	}
	return &finding{halt: stopped, what: "was interrupted", untried: true}
}

func (r *run) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// collect takes all the output that there is, after waiting a while for some.
func (r *run) collect(pause time.Duration) (printed bool) {
	if pause > 0 {
		var readable unix.FdSet // macOS cannot poll a terminal
		readable.Set(r.fd)
		timeout := unix.NsecToTimeval(int64(pause))
		_, _ = unix.Select(r.fd+1, &readable, nil, nil, &timeout) // the read tells the same
	}
	for len(r.output) <= r.program.limits.output {
		r.output = slices.Grow(r.output, 4096)
		n, err := unix.Read(r.fd, r.output[len(r.output):cap(r.output)])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			break
		}
		r.output, r.printed, printed = r.output[:len(r.output)+n], time.Now(), true
	}
	return printed
}

func withoutEcho(output []byte, typed string) []string {
	lines := screenLines(string(output))
	if lines[0] == typed {
		return lines[1:]
	}
	return lines
}

func (r *run) exit() *finding {
	status, _ := r.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return &finding{halt: exited, what: fmt.Sprintf("ended, with exit status %d", status.ExitStatus())}
	}
	return &finding{halt: crashed, what: fmt.Sprintf("crashed (%s)", status.Signal()), cause: crashCauses[status.Signal()]}
}

var crashCauses = map[syscall.Signal]string{
	unix.SIGSEGV: "It followed a NULL or deleted pointer, went outside an array, or called itself without end.",
	unix.SIGBUS:  "It followed a pointer that was never set.",
	unix.SIGABRT: "It freed something twice, wrote outside an array, failed an assert, or did not catch an exception.",
}
