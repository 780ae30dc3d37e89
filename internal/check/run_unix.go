//go:build unix

package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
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
	master, tty, err := openTerminal()
	if err != nil {
		return nil, err
	}
	r := &run{program: p, master: master, tty: tty, ended: make(chan struct{}), cmd: exec.Command(p.argv[0], p.argv[1:]...)}
	r.cmd.Stdin, r.cmd.Stdout, r.cmd.Stderr = tty, tty, tty
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	// A database's URL may hold its password. The reader follows no cursor, as on a dumb terminal.
	r.cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GRIDMATCH_DATABASE=") }), "TERM=dumb")
	_ = pty.Setsize(master, &pty.Winsize{Rows: 60, Cols: 200}) // few programs ask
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
func (r *run) ask(ctx context.Context, typed string) ([]string, error) {
	r.output = r.output[:0]
	_, _ = unix.Write(r.fd, []byte(typed+"\r")) // await finds out if nobody takes it
	cpuLimit := r.program.limits.cpu
	if r.program.spun {
		cpuLimit /= 4 // the same loop is likely to be met in every part
	}
	return r.await(ctx, typed, cpuLimit)
}

// opening returns what the program prints before it first waits.
func (r *run) opening(ctx context.Context) ([]string, error) {
	return r.await(ctx, "", r.program.limits.startCPU)
}

// await collects output until the program waits for input. If it never does, the
// error is a *halt, and the lines are what it printed.
func (r *run) await(ctx context.Context, typed string, cpuLimit time.Duration) ([]string, error) {
	p := r.program
	began, cpuBefore := time.Now(), r.usage.cpu
	var w wait
	var slept, cpu time.Duration
	defer func() { p.spent += slept + cpu }()
	for pause, counted := shortestWait, began; ctx.Err() == nil; pause = min(2*pause, longestWait) {
		ended := r.hasEnded()
		printed := r.collect(pause)
		if printed {
			pause, w.quiet = shortestWait, 0
		}
		switch {
		case len(r.output) > p.limits.output:
			return r.lines(typed), &halt{what: "printed without end", cause: "A loop that prints never ends, or never reads the next input."}
		case ended:
			return r.lines(typed), r.exit()
		}

		// The order matters: input is taken, then answered, and only then is the next read begun.
		w.unread = !p.blind && r.watch.unread()
		w.scanned = pause >= scanWait || time.Since(r.scanned) > longestWait
		if w.scanned {
			r.scan()
			w.usage = r.usage
			if !w.busy {
				nap := min(time.Since(counted), 2*longestWait) // any more is this process being kept waiting
				slept, w.quiet = slept+nap, min(w.quiet+nap, time.Since(r.printed))
			}
			counted, cpu = r.scanned, min(max(w.cpu-cpuBefore, 0), time.Since(began))
		}
		w.reading = !p.blind && r.watch.reading()
		if r.collect(0) {
			w.quiet = 0
		} else if w.lines = r.ending(typed); p.answered(w) && p.limits.tooLarge(r.usage) == nil {
			p.learn(w)
			return r.lines(typed), nil
		}

		if h := p.limits.tooLarge(r.usage); h != nil {
			return r.lines(typed), h
		}
		if cpu > cpuLimit || slept > p.limits.sleep || time.Since(began) > p.limits.clock {
			p.spun = p.spun || cpu > cpuLimit
			return r.lines(typed), hang(cpu > cpuLimit)
		}
	}
	return nil, context.Cause(ctx)
}

func (r *run) scan() {
	if !r.program.blind {
		r.usage = r.watch.usage()
	}
	r.scanned = time.Now()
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

// lines returns the output without the echo of what was typed.
func (r *run) lines(typed string) []string { return withoutEcho(screenLines(string(r.output)), typed) }

// ending is enough of lines to find a prompt in.
func (r *run) ending(typed string) []string {
	return withoutEcho(screenLines(string(r.output[max(len(r.output)-widest, 0):])), typed)
}

func withoutEcho(lines []string, typed string) []string {
	if lines[0] == typed {
		return lines[1:]
	}
	return lines
}

func (r *run) exit() *halt {
	status, _ := r.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return &halt{what: fmt.Sprintf("ended, with exit status %d", status.ExitStatus()), exited: true}
	}
	h := &halt{what: fmt.Sprintf("crashed (%s)", status.Signal())}
	switch status.Signal() {
	case unix.SIGSEGV, unix.SIGBUS:
		h.cause = "It followed a NULL or deleted pointer, went outside an array, or called itself without end."
	case unix.SIGABRT:
		h.cause = "It freed something twice, wrote outside an array, failed an assert, or did not catch an exception."
	}
	return h
}

func hang(computing bool) *halt {
	if computing {
		return &halt{what: "hung, computing without end", cause: "A loop's condition never becomes false.", slow: true}
	}
	return &halt{what: "hung, without asking for more input", cause: "It is asleep, or waiting for something other than the keyboard.", slow: true}
}

func (l limits) tooLarge(u usage) *halt {
	switch {
	case u.memory > l.memory:
		return &halt{what: fmt.Sprintf("used more than %d MiB of memory", l.memory>>20), cause: "A loop that allocates never ends.", slow: true}
	case u.processes > l.processes:
		return &halt{what: fmt.Sprintf("started more than %d processes", l.processes), slow: true}
	}
	return nil
}
