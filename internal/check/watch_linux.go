package check

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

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
	w.locks = !w.reading() // nobody is yet
	for _, pid := range idsIn("/proc") {
		w.older[pid] = true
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
	all := w.newer()
	for pid, p := range all {
		if !w.owns(p, all) {
			continue
		}
		u.processes++
		u.cpu += p.cpu
		u.memory += p.memory
		u.busy = u.busy || p.busy
		if p.threads > 1 {
			u.threaded = true
			u.busy = u.busy || anyThreadBusy(pid)
		}
	}
	return u
}

// owns reports whether a process, or one of its ancestors, is in the run's session.
func (w *watch) owns(p process, all map[int]process) bool {
	for range len(all) {
		if p.session == w.leader {
			return true
		}
		var known bool
		if p, known = all[p.parent]; !known {
			break
		}
	}
	return false
}

// sweep ends what a stopped run has left. Each of those is by now a child of this
// process, or will be once its parent is killed.
func (w *watch) sweep() {
	unix.Close(w.tty)
	sessions.Lock()
	defer sessions.Unlock()
	delete(sessions.live, w.leader)
	self := os.Getpid()
	ours, _ := unix.Getsid(0) // cannot fail for the caller
	for {
		var killed []int
		for pid, p := range w.newer() {
			if p.parent == self && p.session != ours && !sessions.live[p.session] && unix.Kill(pid, unix.SIGKILL) == nil {
				_ = unix.Kill(-p.group, unix.SIGKILL) // at one stroke, in case they are forking
				killed = append(killed, pid)
			}
		}
		if killed == nil {
			return
		}
		for _, pid := range killed {
			_, _ = unix.Wait4(pid, nil, 0, nil) // if interrupted, it is found again
		}
	}
}

type process struct {
	parent, group, session, threads int
	busy                            bool
	cpu                             time.Duration // with that of the children that it has waited for
	memory                          int64
}

// newer returns every process that was started after the run.
func (w *watch) newer() map[int]process {
	all := map[int]process{}
	for _, pid := range idsIn("/proc") {
		if w.older[pid] {
			continue
		}
		if p, ok := readStat("/proc/" + strconv.Itoa(pid)); ok {
			all[pid] = p
		}
	}
	return all
}

func anyThreadBusy(pid int) bool {
	tasks := "/proc/" + strconv.Itoa(pid) + "/task/"
	for _, id := range idsIn(tasks) {
		if thread, _ := readStat(tasks + strconv.Itoa(id)); thread.busy {
			return true
		}
	}
	return false
}

func idsIn(path string) (ids []int) {
	dir, err := os.Open(path)
	if err != nil {
		return nil // the process has ended
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// readStat numbers the fields as proc_pid_stat(5) does.
func readStat(dir string) (process, bool) {
	const firstAfterName, rss, tick = 3, 24, 10 * time.Millisecond
	text, _ := os.ReadFile(dir + "/stat") // empty if the process has ended
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) <= rss-firstAfterName {
		return process{}, false
	}
	field := func(number int) int {
		n, _ := strconv.Atoi(fields[number-firstAfterName])
		return n
	}
	return process{
		busy:   fields[0] == "R" || fields[0] == "D",
		parent: field(4), group: field(5), session: field(6), threads: field(20),
		cpu:    time.Duration(field(14)+field(15)+field(16)+field(17)) * tick,
		memory: int64(field(rss)) * int64(os.Getpagesize()),
	}, true
}
