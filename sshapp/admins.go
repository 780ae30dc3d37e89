package sshapp

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An adminList is the admins' file. Its faults are logged each time it changes.
type adminList struct {
	path string
	log  *slog.Logger

	mu   sync.Mutex
	text string           // the file as it was last read
	keys map[string]admin // by fingerprint
}

// An admin is what the file says of one key.
type admin struct{ listed, noTouch bool }

// find looks for a fingerprint in the file as it is now.
func (l *adminList) find(key string) admin {
	if key == "" {
		return admin{}
	}
	return l.read()[key]
}

//nolint:staticcheck // it is a sentence for the player
var errNoLongerAdmin = errors.New("Your key is no longer an admin's, so this session has ended")

// outlast returns true once a key has left the file, or false when ctx ends. It
// looks twice, since an editor may empty the file as it saves.
func (l *adminList) outlast(ctx context.Context, key string) bool {
	ticker := time.NewTicker(300 * time.Millisecond)
	defer ticker.Stop()
	for missed := 0; missed < 2; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return false
		}
		missed++
		if l.find(key).listed {
			missed = 0
		}
	}
	return true
}

func (l *adminList) read() map[string]admin {
	if l.path == "" {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	data, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.log.Warn("cannot read the admins' keys", "err", err)
	}
	if string(data) != l.text {
		l.text = string(data)
		// Windows may have saved it with a byte order mark, or as UTF-16.
		text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), l.text)
		l.keys = l.parse(text)
	}
	return l.keys
}

func (l *adminList) parse(text string) map[string]admin {
	keys := map[string]admin{}
	inBlock := false // between the first and last lines of a key in another format
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		warn := func(problem, hint string) { l.log.Warn(problem, "file", l.path, "line", i+1, "hint", hint) }
		key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		joined := hasJoinedKey(line)
		if joined {
			warn("skipped a key that does not start its line", "put each key on a line of its own")
		}
		switch {
		case err == nil && slices.ContainsFunc(options, narrowsAccess):
			warn("skipped a key with an option that this server cannot enforce", "take out the options before the key")
		case err == nil:
			waived := slices.ContainsFunc(options, func(option string) bool { return strings.EqualFold(option, noTouch) })
			keys[fingerprint(key)] = admin{listed: true, noTouch: waived}
		case strings.Contains(line, "BEGIN SSH2 PUBLIC KEY"):
			inBlock = true
			warn("skipped a key in RFC 4716 form", "save it to a file, and put the output of `ssh-keygen -i -f FILE` in its place")
		case strings.Contains(line, "BEGIN") && strings.Contains(line, "PRIVATE KEY"):
			inBlock = true
			warn("skipped a private key", "take it out, and add its .pub file instead")
		case inBlock:
			inBlock = !strings.Contains(line, "-END ") && !strings.Contains(line, "- END ")
		case !joined && line != "" && line[0] != '#':
			warn("skipped a line that is not a public key", "each line is the whole of a file such as id_ed25519.pub")
		}
	}
	return keys
}

var keyStart = regexp.MustCompile(`(?:ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+|sk-[a-z0-9-]+@openssh\.com) AAAA`)

// hasJoinedKey reports whether a key was appended to a line that had no newline.
func hasJoinedKey(line string) bool {
	starts := keyStart.FindAllStringIndex(line, 2)
	if len(starts) != 1 {
		return len(starts) > 1
	}
	at := starts[0][0]
	return at > 0 && !strings.ContainsRune(" \t#", rune(line[at-1]))
}

// narrowsAccess reports whether an authorized_keys option, such as from= or
// cert-authority, means less than "this key is an admin".
func narrowsAccess(option string) bool {
	option = strings.ToLower(option)
	return option != "restrict" && option != "pty" && !strings.HasPrefix(option, "no-")
}
