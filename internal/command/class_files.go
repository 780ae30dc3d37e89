package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"

	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// An encodingFlag is nil unless it was given.
type encodingFlag struct{ encoding.Encoding }

func (f *encodingFlag) flags(cmd *cobra.Command) {
	cmd.Flags().Var(f, "encoding", "the file's encoding, by a `NAME` such as windows-1252, if it is not UTF-8")
}

func (*encodingFlag) String() string { return "" }

func (*encodingFlag) Type() string { return "string" }

func (f *encodingFlag) Set(name string) (err error) {
	f.Encoding, err = roster.ParseEncoding(name)
	return err
}

// An excelFlag is --bom, for a command that always prints CSV.
type excelFlag bool

func (f *excelFlag) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVar((*bool)(f), "bom", false, "start with a byte-order mark, which Excel needs for names outside ASCII")
	// So that a script can give --csv to every command.
	cmd.Flags().Bool("csv", false, "print CSV, as it does anyway")
}

// start writes what comes before the CSV.
func (f excelFlag) start(w io.Writer) io.Writer {
	if f {
		fmt.Fprint(w, byteOrderMark)
	}
	return w
}

// open opens an argument of the form FILE|-.
func (e Env) open(arg string) (io.ReadCloser, error) {
	switch {
	case arg == "-":
		return io.NopCloser(e.Console), nil
	case e.Files == nil:
		return nil, fault.Hint(Usage(errors.New("over SSH, a file is sent on standard input")), "give - in its place, and end the command with < %.60s", arg)
	}
	return e.Files.Open(arg)
}

func importRosterCommand(e Env) *cobra.Command {
	var options roster.Options
	var charset encodingFlag
	var as fileFormat
	cmd := &cobra.Command{
		Use: "import CLASS FILE|-", Short: "Add the students in a gradebook's export, and print their sign-in codes", Args: Args(2, 2),
		Long: "Add the students in a gradebook's export (CSV or .xlsx), or in a list with one name on each line.\n" +
			"The new students' sign-in codes are printed as CSV, only this once. Importing again adds the new\n" +
			"rows, updates the rest and removes nobody.",
		RunE: e.teaching(func(ctx context.Context, c class.Class, args []string) error {
			file, err := e.open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			options.Encoding = charset.Encoding
			imported, err := c.Import(ctx, file, options)
			if err != nil {
				return err
			}
			err = e.printCodes(imported.Slips, as)
			e.noteImport(c.Name, imported)
			return err
		}),
	}
	cmd.Flags().StringVar(&options.IDColumn, "id-column", "", "the heading `H` of the column that tells students apart")
	cmd.Flags().StringArrayVar(&options.NameColumns, "name-column", nil, "the heading `H` of the names; twice for first and last names")
	cmd.Flags().StringVar(&options.SectionColumn, "section-column", "", "the heading `H` of the sections")
	charset.flags(cmd)
	as.flags(cmd)
	return cmd
}

func (e Env) noteImport(name string, imported class.Imported) {
	changes := imported.Changes
	ids := "their names"
	if changes.Layout.IDColumn != "" {
		ids = "the column " + changes.Layout.IDColumn
	}
	e.note("%s: %d added, %d updated, %d unchanged. Students are told apart by %s.", name, len(changes.Added), len(changes.Updated), changes.Same, ids)
	if imported.Bare {
		e.note("The file has no header, so every line was read as a name, the first too.")
	}
	for _, student := range changes.Updated {
		if former, changed := changes.FormerIDs[student.Player]; changed {
			e.note("%s had the id %s, and keeps their code and marks.", describeStudent(student), former)
		}
	}
	if len(changes.Missing) == 0 {
		return
	}
	e.note("No longer in the file, but in the class until `class remove %s STUDENT`:", name)
	for _, student := range changes.Missing {
		e.note("  %s", describeStudent(student))
	}
}

func describeStudent(s rules.Student) string {
	return fmt.Sprintf("%s (%s, id %s)", wording.Isolated(s.RealName), s.Name, s.ID)
}

// A fileFormat is how sign-in codes and marks are printed: as CSV, unless told otherwise.
type fileFormat struct {
	excel excelFlag
	json  bool
}

func (f *fileFormat) flags(cmd *cobra.Command) {
	f.excel.flags(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON array")
}

func (e Env) printCodes(slips []roster.Slip, as fileFormat) (err error) {
	if as.json {
		err = printJSON(e.Console, onePage(slips), func(s roster.Slip) slipRecord { return slipRecord(s) })
	} else {
		err = roster.WriteCodes(as.excel.start(e.Console), slips)
	}
	if err != nil {
		return fault.Hint(fmt.Errorf("the codes were made, but not printed: %w", err), "`class code CLASS --all` makes new ones")
	}
	return nil
}

type slipRecord struct {
	Player   string `json:"player"`
	Code     string `json:"code"`
	RealName string `json:"real_name"`
	Section  string `json:"section"`
	ID       string `json:"id"`
}

// cardsMemory leaves room for the import that is piped into the command.
const cardsMemory = 12 * budget.MiB

func cardsCommand(e Env) *cobra.Command {
	var charset encodingFlag
	var address string
	cmd := &cobra.Command{
		Use: "cards [FILE|-]", Short: "Turn the codes from `class import` or `class code` into slips to print", Args: Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e.bounds.need(cardsMemory)
			file, err := e.open(append(args, "-")[0])
			if err != nil {
				return err
			}
			defer file.Close()
			server, err := e.slipAddress(cmd.Context(), address)
			if err != nil {
				return err
			}
			slips, err := roster.ReadCodes(file, charset.Encoding)
			if err != nil {
				return err
			}
			classmates, err := e.classmates(cmd.Context(), slips)
			if err != nil {
				return err
			}
			// As guest, a lab's shared key is nobody's way in.
			server.Host = "guest@" + cmp.Or(server.Host, "HOST")
			return roster.WriteSlips(e.Console, roster.Door{Command: server.SSH(), Link: server.SignInLink}, slips, classmates)
		},
	}
	cmd.Flags().StringVar(&address, "public-address", "", "the `HOST[:PORT]` that students connect to, in place of the server's own")
	charset.flags(cmd)
	return cmd
}

// classmates returns the rosters that slips come from. The host can print slips with no database.
func (e Env) classmates(ctx context.Context, slips []roster.Slip) ([]rules.Student, error) {
	hub, err := e.Hub(ctx)
	if err != nil && e.Caller.Host {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return hub.Classes.Classmates(ctx, slips)
}

// slipAddress returns where the slips tell students to connect.
func (e Env) slipAddress(ctx context.Context, given string) (wording.Address, error) {
	address, err := parseFlag("public-address", given, wording.ParseAddress)
	if err != nil {
		return address, err
	}
	var own wording.Address
	c, err := e.signIn(ctx)
	if err == nil {
		own, err = c.PublicAddress(ctx)
	}
	address = cmp.Or(address, own)
	address.Play = own.Play
	if given != "" && e.Caller.Host { // which needs no database
		return address, nil
	}
	if e.Caller.Host && (err != nil || address.Host == "") {
		e.note("The server's address is not known here, so the slips say HOST: give --public-address.")
		return address, nil
	}
	if given == "" && address.Host == "localhost" {
		e.note("The slips say localhost, which works only on the server's own machine.")
		e.note("For other machines, start the server with --listen and --public-address, and make the slips again.")
	}
	return address, err
}
