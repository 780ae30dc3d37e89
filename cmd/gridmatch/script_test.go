package main

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

// TestScripts runs each script on each kind of database. Beside testscript's own
// commands, a script has:
//
//	fixture                 fill the site with the first fixture's players and games
//	serve [FLAGS]           start the real server
//	terminate               end it with SIGTERM
//	as WHO [ARGS] [<FILE]   run a command: "host" on the host, anyone else over SSH
//	! as ...                the same, for one that must fail
//	status N                check the exit status of the last one
//	finish WHO              play a game to its end, and set $GAME
//	capture NAME PATTERN    set $NAME to the pattern's group in the last output
//	logged PATTERN          wait until the server has logged it
//	need PROGRAM            skip the script without it
func TestScripts(t *testing.T) {
	t.Parallel()
	for name, kind := range database.BareKinds() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: "testdata/scripts", Cmds: scriptCommands(), RequireExplicitExec: true,
				Condition: func(condition string) (bool, error) { return condition == name, nil },
				Setup: func(env *testscript.Env) error {
					t := env.T().(testing.TB)
					o := kind(t)
					o.Dir = filepath.Join(env.WorkDir, "data")
					env.Values[scriptKey{}] = &script{site: site{o, t}}
					return nil
				},
			})
		})
	}
}

type scriptKey struct{}

type script struct {
	site
	server *process.Server
	last   client.Result
}

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

func scriptCommands() map[string]scriptCommand {
	commands := map[string]scriptCommand{}
	for name, run := range map[string]func(*script, *testscript.TestScript, []string){
		"fixture": func(s *script, _ *testscript.TestScript, _ []string) {
			newSite(s.t, s.Options).restore("testdata/fixtures/v1")
		},
		"serve": func(s *script, ts *testscript.TestScript, flags []string) {
			s.server = s.serve(flags...)
			ts.Setenv("ADDR", s.server.Addr)
			fmt.Fprint(ts.Stdout(), s.server.Output())
		},
		"terminate": func(s *script, ts *testscript.TestScript, _ []string) {
			ts.Check(s.server.Signal(syscall.SIGTERM))
			s.last.Status = s.server.Wait()
		},
		"as": (*script).as,
		"status": func(s *script, ts *testscript.TestScript, args []string) {
			if strconv.Itoa(s.last.Status) != args[0] {
				ts.Fatalf("the status was %d", s.last.Status)
			}
		},
		"finish": func(s *script, ts *testscript.TestScript, args []string) {
			p := rig.Join(s.t, s.server.Addr, as(args[0])...)
			ts.Setenv("GAME", p.Finish())
			p.Exit()
		},
		"capture": func(s *script, ts *testscript.TestScript, args []string) {
			match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(s.last.Stdout)
			if match == nil {
				ts.Fatalf("no match")
			}
			ts.Setenv(args[0], match[1])
		},
		"logged": func(s *script, _ *testscript.TestScript, args []string) {
			rig.Eventually(s.t, args[0], func() bool { return regexp.MustCompile(args[0]).MatchString(s.server.Output()) })
		},
		"need": func(s *script, _ *testscript.TestScript, args []string) { need.Program(s.t, args[0]) },
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s := ts.Value(scriptKey{}).(*script)
			if run(s, ts, args); negated != (name == "as" && s.last.Status != 0) {
				ts.Fatalf("the status was %d", s.last.Status)
			}
		}
	}
	return commands
}

func (s *script) as(ts *testscript.TestScript, args []string) {
	var input string
	if file, redirected := strings.CutPrefix(args[len(args)-1], "<"); redirected {
		input, args = ts.ReadFile(file), args[:len(args)-1]
	}
	if args[0] == "host" {
		cmd := process.Command(s.flags(args[1:]...)...)
		cmd.Dir, cmd.Stdin = ts.MkAbs("."), strings.NewReader(input)
		s.last = process.Collect(s.t, cmd)
	} else {
		s.last = client.Run(s.t, s.server.Addr, strings.Join(args[1:], " "), append(as(args[0]), client.Stdin(input))...)
	}
	_, _ = io.WriteString(ts.Stdout(), s.last.Stdout)
	_, _ = io.WriteString(ts.Stderr(), s.last.Stderr)
}
