package browser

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

	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
)

// certificate writes the key pair that httptest has for localhost, as one file.
func certificate(t *testing.T) (path string) {
	must := Tab{T: t}.must
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path = filepath.Join(t.TempDir(), "pair.pem")
	must(os.WriteFile(path, text, 0o600))
	return path
}

// Nginx runs the manual's example, with this test's addresses and any other changes.
// It is for a package two folders below the top of the project.
func Nginx(t *testing.T, upstream string, changes ...string) (url string) {
	must := Tab{T: t}.must
	program := need.Program(t, "nginx")
	manual, err := os.ReadFile("../../docs/deploy.md")
	must(err)
	example := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(manual)
	if example == nil {
		t.Fatal("docs/deploy.md has no example for nginx")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	address := free.Addr().String()
	must(free.Close())

	pair, dir := certificate(t), t.TempDir()
	config := strings.NewReplacer(changes...).Replace(string(example[1]))
	config = strings.NewReplacer("listen 443", "listen "+address, "127.0.0.1:8080", upstream,
		"/etc/ssl/certs/games.example.org.pem", pair, "/etc/ssl/private/games.example.org.key", pair).Replace(config)
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += fmt.Sprintf("%s_temp_path %s;\n", kind, kind)
	}
	config = "daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off;\n" + config + "}\n"
	must(os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600))

	nginx := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	must(nginx.Start())
	t.Cleanup(func() { _ = nginx.Process.Kill(); _ = nginx.Wait() })
	rig.Eventually(t, "nginx", func() bool {
		conn, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true})
		return err == nil && conn.Close() == nil
	})
	return "https://" + address
}
