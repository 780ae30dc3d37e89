//go:build unix

package web_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

// certificate writes the key pair that httptest has for localhost, as one file.
func certificate(t *testing.T) (path string) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path = filepath.Join(t.TempDir(), "pair.pem")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

// startNginx runs the manual's example, with this test's addresses and any other changes.
func startNginx(t *testing.T, upstream string, changes ...string) (url string) {
	program := need.Program(t, "nginx")
	manual, err := os.ReadFile("../../docs/deploy.md")
	must(t, err)
	example := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(manual)
	if example == nil {
		t.Fatal("docs/deploy.md has no example for nginx")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().String()
	must(t, free.Close())

	pair, dir := certificate(t), t.TempDir()
	config := strings.NewReplacer(changes...).Replace(string(example[1]))
	config = strings.NewReplacer("listen 443", "listen "+address, "127.0.0.1:8080", upstream,
		"/etc/ssl/certs/games.example.org.pem", pair, "/etc/ssl/private/games.example.org.key", pair).Replace(config)
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += fmt.Sprintf("%s_temp_path %s;\n", kind, kind)
	}
	config = "daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off;\n" + config + "}\n"
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600))

	nginx := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	must(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Process.Kill(); _ = nginx.Wait() })
	rig.Eventually(t, "nginx", func() bool {
		conn, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true})
		return err == nil && conn.Close() == nil
	})
	return "https://" + address
}

func TestBehindNginx(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prefix  string
		changes []string
	}{
		"as in the manual":    {"/gridmatch", nil},
		"removing the prefix": {"/gridmatch", []string{":8080;", ":8080/;"}},
		"on a whole host":     {"", []string{"location /gridmatch/", "location /"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := startSite(t, database.SQLite(t), func(config *web.Config) { config.Prefix = c.prefix })
			s.Deal(rig.Scoring(10))
			rig.Join(t, s.Addr, rig.Key(t, "ada")...).Finish()
			front := startNginx(t, s.address, c.changes...) + c.prefix

			b := browser.Open(t)
			b.Go(front)
			b.Follow(".masthead nav a")
			b.Follow(".rows .name")
			b.Follow(".rows a")
			b.Press(kb.End)
			b.WaitFor("#caption", "Game is finished")
			b.Follow(".brand")
			b.WaitFor("main", fingerprint)
			here := browser.Read[string](b, "location.href")
			if here != front+"/" {
				t.Errorf("the links led back to %s", here)
			}
		})
	}
}
