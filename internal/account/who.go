package account

import "example.org/gridmatch/internal/rules"

// Who is what `whoami` shows.
type Who struct {
	Name   string
	Method rules.Method
	Key    rules.Fingerprint // this connection's, whoever it is linked to
	Role   Role
}

// A Role is the most that a session may do.
type Role string

// The roles.
const (
	PlayerRole  Role = "player"
	TeacherRole Role = "teacher"
	AdminRole   Role = "admin"
)

// Who returns the session's identity.
func (s *Session) Who() Who {
	who := Who{s.player.Name, s.method, s.caller.Key, PlayerRole}
	if s.caller.Host {
		who.Key = ""
	}
	if s.player.Teacher {
		who.Role = TeacherRole
	}
	if s.caller.Admin {
		who.Role = AdminRole
	}
	return who
}
