package wording

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
)

// An Address is where people are told to play.
type Address struct {
	Host string
	Port int
	Play string // the URL of the game in a browser, if the server has it
}

const sshPort = 22

var hostName = regexp.MustCompile(`^[\pL\d][\pL\d.:%_-]*$|^::[\da-fA-F:]*$`)

// ParseAddress reads HOST or HOST:PORT.
func ParseAddress(text string) (Address, error) {
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		host, portText = strings.Trim(text, "[]"), strconv.Itoa(sshPort)
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 || !hostName.MatchString(host) {
		return Address{}, fmt.Errorf("%.60q is not HOST or HOST:PORT, such as play.example.org", text)
	}
	return Address{Host: host, Port: int(port)}, nil
}

// SSH returns the command that connects, with any words to run there. Those
// need a terminal. With no address, it says HOST.
func (a Address) SSH(words ...string) string {
	command := []string{"ssh"}
	if len(words) > 0 {
		command = append(command, "-t")
	}
	if a.Port != 0 && a.Port != sshPort {
		command = append(command, "-p", strconv.Itoa(a.Port))
	}
	command = append(command, cmp.Or(a.Host, "HOST"))
	return strings.Join(append(command, words...), " ")
}
