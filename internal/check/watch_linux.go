package check

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// A watch asks the kernel what one run is doing.
type watch struct {
	tty    int          // the program's side of the terminal, opened again so as not to block
	leader int          // its first process, and so its session
	older  map[int]bool // the processes from before it, which cannot be its own
	locks  bool         // the kernel is one on which reading works
}

// sessions has those of the runs that have not been stopped. Its lock keeps a
// sweep from taking a program that has only just started for a stray.
var sessions = struct {
	sync.Mutex
	live map[int]bool
}{live: map[int]bool{}}

// adoptOrphans makes this process the parent of any descendant whose own parent
// ends, so that none can leave its sight.
var adoptOrphans = sync.OnceFunc(func() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, the process group is still killed
})

func startWatched(cmd *exec.Cmd, ttyName string) (*watch, error) {
	adoptOrphans()
	tty, err := unix.Open(ttyName, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	w := &watch{tty: tty, older: map[int]bool{}, locks: true}
	w.locks = !w.reading()      // nobody is yet
	all, _ := procfs.AllProcs() // with none, usage is only slower
	for _, p := range all {
		w.older[p.PID] = true
	}
	sessions.Lock()
	defer sessions.Unlock()
	if err := cmd.Start(); err != nil {
		unix.Close(tty)
		return nil, err
	}
	w.leader = cmd.Process.Pid
	sessions.live[w.leader] = true
	return w, nil
}

// unread reports whether typed input is still in the terminal. A poll first
// delivers any that is on its way there.
func (w *watch) unread() bool {
	fds := []unix.PollFd{{Fd: int32(w.tty), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return err != nil || fds[0].Revents&unix.POLLIN != 0
}

// reading reports whether something is blocked in a read of the terminal. That
// reader holds the terminal's read lock, so a read of no bytes, which would otherwise
// succeed, is told to try again (n_tty_read in the kernel).
func (w *watch) reading() bool {
	_, err := unix.Read(w.tty, nil)
	return w.locks && errors.Is(err, unix.EAGAIN)
}

func (w *watch) usage() (u usage) {
	const tick = 10 * time.Millisecond
	all := w.newer()
	endStrays(all)
	for _, p := range all {
		if !w.owns(p, all) {
			continue
		}
		u.processes++
		u.cpu += time.Duration(int(p.UTime+p.STime)+p.CUTime+p.CSTime) * tick
		u.memory += int64(p.ResidentMemory())
		u.busy = u.busy || busy(p) || p.NumThreads > 1 && anyThreadBusy(p.PID)
		u.threaded = u.threaded || p.NumThreads > 1
	}
	return u
}

// owns reports whether a process, or one of its ancestors, is in the run's session.
func (w *watch) owns(p procfs.ProcStat, all map[int]procfs.ProcStat) bool {
	for range len(all) {
		if p.Session == w.leader {
			return true
		}
		p = all[p.PPID]
	}
	return false
}

// sweep ends what a stopped run has left. Each of those is by now a child of this
// process, or will be once its parent is killed.
func (w *watch) sweep() {
	unix.Close(w.tty)
	sessions.Lock()
	delete(sessions.live, w.leader)
	sessions.Unlock()
	for more := true; more; {
		more = endStrays(w.newer())
	}
}

// endStrays ends the orphans that are in no run's session, where no limit would
// count them. It reports whether there were any.
func endStrays(all map[int]procfs.ProcStat) (found bool) {
	sessions.Lock()
	defer sessions.Unlock()
	self := os.Getpid()
	ours, _ := unix.Getsid(0) // cannot fail for the caller
	var killed []int
	for pid, p := range all {
		if p.PPID != self || p.Session == ours || sessions.live[p.Session] {
			continue
		}
		err := unix.Kill(pid, unix.SIGKILL)
		found = found || !errors.Is(err, unix.EPERM) // one that another run has just ended may have left children
		if err == nil {
			_ = unix.Kill(-p.PGRP, unix.SIGKILL) // at one stroke, in case they are forking
			killed = append(killed, pid)
		}
	}
	for _, pid := range killed {
		_, _ = unix.Wait4(pid, nil, 0, nil) // if interrupted, it is found again
	}
	return found
}

// newer returns every process that was started after the run.
func (w *watch) newer() map[int]procfs.ProcStat {
	stats := map[int]procfs.ProcStat{}
	all, _ := procfs.AllProcs()
	for _, p := range all {
		if w.older[p.PID] {
			continue
		}
		if stat, err := p.Stat(); err == nil { // or it has ended
			stats[p.PID] = stat
		}
	}
	return stats
}

func busy(p procfs.ProcStat) bool { return p.State == "R" || p.State == "D" }

func anyThreadBusy(pid int) bool {
	threads, _ := procfs.AllThreads(pid) // none, if the process has ended
	return slices.ContainsFunc(threads, func(thread procfs.Proc) bool {
		stat, _ := thread.Stat()
		return busy(stat)
	})
}
