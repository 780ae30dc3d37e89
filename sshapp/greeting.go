package sshapp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

const (
	software    = "GridMatch"
	versionLine = "SSH-2.0-" + software + "\r\n"

	// longestHello is RFC 4253's largest version line and packet.
	longestHello = 255 + 35000
	// helloPatience is for the rare client that lists its algorithms only after
	// the server has.
	helloPatience = 2 * time.Second
)

// A hello is what a client says of itself before the key exchange.
type hello struct {
	openSSH  bool
	keyTypes []string // the host key algorithms that it accepts, or nil if it did not say
}

func (h hello) rulesOut(keyType string) bool {
	return h.keyTypes != nil && !slices.Contains(h.keyTypes, keyType)
}

// greet sends our version, and reads any PROXY header and the client's hello. The
// SSH library wants its host keys before either, so it is given the hello again.
// greet reports whether to go on.
func (s *Server) greet(c *conn) (hello, bool) {
	_, _ = io.WriteString(c.Conn, versionLine) // if the client has gone, the read fails
	c.greeted = true
	reader := bufio.NewReader(c.Conn)
	if _, err := reader.Peek(1); err != nil {
		return hello{}, false // a health check
	}
	if !s.readProxyHeader(c, reader) {
		return hello{}, false
	}

	var heard bytes.Buffer
	_ = c.SetReadDeadline(time.Now().Add(helloPatience)) // fails only if it is closed
	client := readHello(io.TeeReader(io.LimitReader(reader, longestHello), &heard))
	_ = c.SetReadDeadline(time.Time{})
	_, err := io.CopyN(&heard, reader, int64(reader.Buffered()))
	c.early = heard.Bytes()
	return client, err == nil
}

// readHello leaves it to the SSH library to refuse what is malformed.
func readHello(from io.Reader) hello {
	reader := bufio.NewReader(from)
	version, err := reader.ReadString('\n')
	if err != nil || !strings.HasPrefix(version, "SSH-") {
		return hello{}
	}
	if strings.HasPrefix(version, "SSH-2.0-OpenSSH") {
		return hello{openSSH: true} // to wait for more would cost it a round trip
	}

	var head struct {
		Length  uint32
		Padding uint8
	}
	if binary.Read(reader, binary.BigEndian, &head) != nil {
		return hello{}
	}
	packet, _ := io.ReadAll(io.LimitReader(reader, int64(head.Length)-1)) // a short one fails below
	var kexInit struct {
		Cookie                 [16]byte `sshtype:"20"`
		KeyExchanges, HostKeys []string
		Rest                   []byte `ssh:"rest"`
	}
	if gossh.Unmarshal(packet, &kexInit) != nil {
		return hello{}
	}
	return hello{keyTypes: kexInit.HostKeys}
}
