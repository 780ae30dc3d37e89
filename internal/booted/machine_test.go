//go:build linux

package booted

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
)

// patience allows for a processor that is emulated, on a machine that is busy.
const patience = 10 * time.Minute

// A machine is a virtual Debian host, which can reach no other.
type machine struct {
	t        *testing.T
	image    string         // the folder that testdata/make-image fills
	disk     string         // this run's changes to the image
	ports    map[int]string // the loopback address that leads to each of its ports
	sshdPort int
	adminKey ssh.Signer
	qemu     *exec.Cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// cachedImage makes the image on the first run, from Debian's mirror.
func cachedImage(t *testing.T) string {
	cache, err := os.UserCacheDir()
	must(t, err)
	image := filepath.Join(cache, "gridmatch", "debian-12")
	if _, err := os.Stat(image); err != nil {
		need.Program(t, "debootstrap")
		t.Log("making", image)
		succeed(t, exec.Command("testdata/make-image", image))
	}
	return image
}

func newMachine(t *testing.T) *machine {
	qemuImg := need.Program(t, "qemu-img")
	m := &machine{t: t, image: cachedImage(t), disk: filepath.Join(t.TempDir(), "disk.qcow2"), ports: map[int]string{}, sshdPort: 22}
	succeed(t, exec.Command(qemuImg, "create", "-f", "qcow2", "-F", "raw", "-b", filepath.Join(m.image, "disk.img"), m.disk))
	key, err := os.ReadFile(filepath.Join(m.image, "admin"))
	must(t, err)
	m.adminKey, err = ssh.ParsePrivateKey(key)
	must(t, err)
	for _, port := range []int{22, 2222, 23234} {
		free, err := database.FreePort()
		must(t, err)
		m.ports[port] = fmt.Sprint("127.0.0.1:", free)
	}
	t.Cleanup(func() {
		if t.Failed() {
			m.report()
		}
		m.cutPower()
	})
	return m
}

func (m *machine) console() string { return m.disk + ".console" }

// accelerators lists those for QEMU to try. Inside another virtual machine, KVM
// may open and then fail, unless the processor says that it can help.
func accelerators() string {
	cpu, _ := os.ReadFile("/proc/cpuinfo")
	if regexp.MustCompile(`\b(vmx|svm)\b`).Match(cpu) {
		return "kvm:tcg"
	}
	return "tcg"
}

func (m *machine) powerOn() {
	network := "user,model=virtio-net-pci,restrict=on"
	for port, addr := range m.ports {
		network += fmt.Sprintf(",hostfwd=tcp:%s-:%d", addr, port)
	}
	m.qemu = exec.Command(need.Program(m.t, "qemu-system-x86_64"),
		"-machine", "accel="+accelerators(),
		"-m", "1024", "-nodefaults", "-display", "none", "-serial", "file:"+m.console(),
		"-kernel", filepath.Join(m.image, "vmlinuz"), "-initrd", filepath.Join(m.image, "initrd.img"),
		"-append", "root=/dev/vda console=ttyS0 quiet",
		"-drive", "file="+m.disk+",if=virtio", "-device", "virtio-rng-pci", "-nic", network)
	m.qemu.Stderr = m.t.Output()
	m.qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(m.t, m.qemu.Start())
	m.awaitBoot("")
}

// cutPower loses all that the host had not yet written to its disk.
func (m *machine) cutPower() {
	if m.qemu != nil {
		_ = m.qemu.Process.Kill() // it may have ended
		_ = m.qemu.Wait()
		m.qemu = nil
	}
}

func (m *machine) reboot() {
	before := strings.TrimSpace(m.run("cat /proc/sys/kernel/random/boot_id"))
	_, _ = m.try("sudo systemctl reboot", nil) // the answer may be cut off
	m.awaitBoot(before)
}

// awaitBoot waits for the end of any boot but the one named, which no unit may have failed.
func (m *machine) awaitBoot(lastBoot string) {
	m.t.Helper()
	began := time.Now()
	m.await(fmt.Sprintf("test $(cat /proc/sys/kernel/random/boot_id) != %q", lastBoot))
	m.run("sudo systemctl is-system-running --wait")
	m.t.Logf("booted in %v", time.Since(began).Round(time.Second))
}

// await runs a script until it succeeds.
func (m *machine) await(script string) {
	m.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Second) {
		out, err := m.try(script, nil)
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			m.t.Fatalf("gave up waiting for %s: %v\n%s", script, err, out)
		}
	}
}

// run runs a script as the admin. Each of its commands must succeed.
func (m *machine) run(script string) string {
	m.t.Helper()
	out, err := m.try(script, nil)
	if err != nil {
		m.t.Fatalf("%s\nfailed: %v\n%s", script, err, out)
	}
	return out
}

func (m *machine) upload(path, name string) {
	m.t.Helper()
	data, err := os.ReadFile(path)
	must(m.t, err)
	_, err = m.try("cat >"+name, data)
	must(m.t, err)
}

func (m *machine) try(script string, input []byte) (string, error) {
	addr := m.ports[m.sshdPort]
	tcp, err := net.Dial("tcp", addr)
	if err != nil {
		return "", err
	}
	defer tcp.Close()
	_ = tcp.SetDeadline(time.Now().Add(20 * time.Second)) // QEMU accepts a connection even while the host is down
	conn, channels, requests, err := ssh.NewClientConn(tcp, addr, &ssh.ClientConfig{
		User: "admin", Auth: []ssh.AuthMethod{ssh.PublicKeys(m.adminKey)},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(), HostKeyAlgorithms: []string{ssh.KeyAlgoED25519},
	})
	if err != nil {
		return "", err
	}
	_ = tcp.SetDeadline(time.Now().Add(patience))
	session, err := ssh.NewClient(conn, channels, requests).NewSession()
	if err != nil {
		return "", err
	}
	session.Stdin = bytes.NewReader(input)
	out, err := session.CombinedOutput("set -e\n" + script)
	return string(out), err
}

func (m *machine) report() {
	console, _ := os.ReadFile(m.console())
	journal, _ := m.try("systemctl --failed; systemctl list-timers; sudo journalctl -n 80 -u 'gridmatch*'", nil)
	m.t.Logf("the console ends:\n%s\nthe journal ends:\n%s", console[max(0, len(console)-2000):], journal)
}
