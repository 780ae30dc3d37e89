package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/companion"
	"example.org/gridmatch/internal/fault"
)

func (h *host) hostKeys() *cobra.Command {
	group := &cobra.Command{
		Use: "hostkeys", Short: "Show, publish and rotate the keys that identify this server",
		Args: cobra.ArbitraryArgs, RunE: command.HelpOrUnknown,
	}
	named := group.PersistentFlags().String("host-keys", "", "the `FOLDER` of host keys (default hostkeys in the data folder)")
	var allTypes bool
	add := func(use, short string, run func(f keyFolder, arg string) error) *cobra.Command {
		arity := strings.Count(use, " ")
		cmd := &cobra.Command{
			Use: use, Short: short, Args: command.Args(arity, arity),
			RunE: func(cmd *cobra.Command, args []string) error {
				dir, err := h.inData(*named, "hostkeys")
				if err != nil {
					return err
				}
				return run(keyFolder{dir, allTypes, cmd.OutOrStdout()}, strings.Join(args, ""))
			},
		}
		group.AddCommand(cmd)
		return cmd
	}
	for _, cmd := range []*cobra.Command{
		add("list", "List the keys, with their fingerprints", keyFolder.list),
		add("known-hosts HOST[:PORT]", "Print the lines that let clients trust this server unasked", keyFolder.printKnownHosts),
		add("sshfp HOST", "Print the DNS records that publish the keys", keyFolder.printSSHFP),
	} {
		cmd.Flags().BoolVar(&allTypes, "all-types", false, "add the ECDSA and RSA keys, for clients that cannot use ed25519")
	}
	add("import FILE", "Bring in a private key: as the current one if there is none, else as the next", keyFolder.importKey)
	add("rotate", "Add the next key, which OpenSSH clients learn as they connect", keyFolder.rotate)
	add("retire", "Switch to the next key, and keep the old one aside", keyFolder.retire)
	return group
}

// A keyFolder is what a hostkeys command works on, and where it prints.
type keyFolder struct {
	dir      string
	allTypes bool
	out      io.Writer
}

func (f keyFolder) list(string) error {
	keys, err := hostkeys.List(f.dir)
	if err != nil {
		return err
	}
	companions, loadErr := f.companions() // says so if no key is current
	table := tabwriter.NewWriter(f.out, 0, 0, 2, ' ', 0)
	for _, key := range slices.Concat(keys, companions) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.Role, key.Public.Type(), key.Fingerprint())
	}
	return cmp.Or(table.Flush(), loadErr)
}

// companions returns the other types of the keys in use, if they were asked for.
func (f keyFolder) companions() (found []hostkeys.Key, err error) {
	keys, err := hostkeys.Load(f.dir)
	if err != nil || !f.allTypes {
		return nil, err
	}
	roles := []hostkeys.Role{hostkeys.Current, hostkeys.Next}
	for i, key := range []ssh.Signer{keys.Current, keys.Next} {
		companions, err := companion.Of(key)
		if err != nil {
			return nil, err
		}
		for _, other := range companions {
			found = append(found, hostkeys.Key{Role: roles[i], Public: other.PublicKey()})
		}
	}
	return found, nil
}

func (f keyFolder) printKnownHosts(address string) error {
	name, port, err := splitAddress(address)
	if err != nil {
		return err
	}
	return f.publish(func(key ssh.PublicKey) string {
		return knownhosts.Line([]string{net.JoinHostPort(name, port)}, key)
	})
}

// sshfpAlgorithms are the numbers from RFC 4255, 6594 and 7479.
var sshfpAlgorithms = map[string]int{
	ssh.KeyAlgoRSA: 1, ssh.KeyAlgoECDSA256: 3, ssh.KeyAlgoECDSA384: 3, ssh.KeyAlgoECDSA521: 3, ssh.KeyAlgoED25519: 4,
}

func (f keyFolder) printSSHFP(address string) error {
	name, _, err := splitAddress(address)
	if err != nil {
		return err
	}
	// Without a final dot, a zone file would add its own name to a full one.
	if strings.Contains(name, ".") {
		name = strings.TrimSuffix(name, ".") + "."
	}
	return f.publish(func(key ssh.PublicKey) string {
		const typeSHA256 = 2
		return fmt.Sprintf("%s IN SSHFP %d %d %x", name, sshfpAlgorithms[key.Type()], typeSHA256, sha256.Sum256(key.Marshal()))
	})
}

// publish prints a line for each key that clients should trust.
func (f keyFolder) publish(line func(ssh.PublicKey) string) error {
	keys, err := hostkeys.Load(f.dir)
	if err != nil {
		return err
	}
	lines := []string{line(keys.Current.PublicKey())}
	if keys.Next != nil {
		lines = append(lines, line(keys.Next.PublicKey()))
	}
	companions, err := f.companions()
	if err != nil {
		return err
	}
	for _, key := range companions {
		lines = append(lines, line(key.Public))
	}
	_, err = fmt.Fprintln(f.out, strings.Join(lines, "\n"))
	return err
}

var hostName = regexp.MustCompile(`^\w[\w.-]*$`)

func splitAddress(address string) (name, port string, err error) {
	name, port, err = net.SplitHostPort(address)
	if err != nil {
		name, port = address, "22"
	}
	isHost := net.ParseIP(name) != nil || hostName.MatchString(name)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || !isHost {
		return "", "", fault.Hint(command.Usage(fmt.Errorf("%.80q is not a host", address)),
			"give the name that players type, such as play.example.org or play.example.org:23234")
	}
	return strings.ToLower(name), strconv.FormatUint(number, 10), nil
}

func (f keyFolder) importKey(file string) error { return f.report(hostkeys.Import(f.dir, file)) }
func (f keyFolder) rotate(string) error         { return f.report(hostkeys.Rotate(f.dir)) }
func (f keyFolder) retire(string) error         { return f.report(hostkeys.Retire(f.dir)) }

// report shows how a change has left the folder, and what to do next.
func (f keyFolder) report(keys hostkeys.Set, err error) error {
	if err == nil {
		err = f.list("")
	}
	if err == nil && keys.Next != nil {
		_, err = fmt.Fprintln(f.out, "\nOpenSSH clients learn the next key as they connect; the server needs no restart.\n"+
			"One that knows this server by two names or ports does not: give it the lines\n"+
			"from `gridmatch hostkeys known-hosts`.\n"+
			"To switch to the next key, run `gridmatch hostkeys retire`.")
	}
	return err
}
