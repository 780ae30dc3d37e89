package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/fault"
)

func (h *host) hostKeys() *cobra.Command {
	group := &cobra.Command{
		Use: "hostkeys", Short: "Show, publish and rotate the keys that identify this server",
		Args: cobra.ArbitraryArgs, RunE: command.HelpOrUnknown,
	}
	named := group.PersistentFlags().String("host-keys", "", "the `FOLDER` of host keys (default hostkeys in the data folder)")
	add := func(use, short string, run func(w io.Writer, dir, arg string) error) {
		arity := strings.Count(use, " ")
		group.AddCommand(&cobra.Command{
			Use: use, Short: short, Args: command.Args(arity, arity),
			RunE: func(cmd *cobra.Command, args []string) error {
				dir, err := h.inData(*named, "hostkeys")
				if err != nil {
					return err
				}
				return run(cmd.OutOrStdout(), dir, strings.Join(args, ""))
			},
		})
	}
	add("list", "List the keys, with their fingerprints", listKeys)
	add("known-hosts HOST[:PORT]", "Print the lines that let clients trust this server unasked", printKnownHosts)
	add("sshfp HOST", "Print the DNS records that publish the keys", printSSHFP)
	add("import FILE", "Bring in a private key: as the current one if there is none, else as the next", importKey)
	add("rotate", "Add the next key, which OpenSSH clients learn as they connect", rotateKey)
	add("retire", "Switch to the next key, and keep the old one aside", retireKey)
	return group
}

func listKeys(w io.Writer, dir, _ string) error {
	keys, err := hostkeys.List(dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, key := range keys {
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.Role, key.Public.Type(), key.Fingerprint())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err = hostkeys.Load(dir) // says so if none is current
	return err
}

func printKnownHosts(w io.Writer, dir, address string) error {
	name, port, err := splitAddress(address)
	if err != nil {
		return err
	}
	return publish(w, dir, func(key ssh.PublicKey) string {
		return knownhosts.Line([]string{net.JoinHostPort(name, port)}, key)
	})
}

// sshfpAlgorithms are the numbers from RFC 4255, 6594 and 7479.
var sshfpAlgorithms = map[string]int{
	ssh.KeyAlgoRSA: 1, ssh.KeyAlgoECDSA256: 3, ssh.KeyAlgoECDSA384: 3, ssh.KeyAlgoECDSA521: 3, ssh.KeyAlgoED25519: 4,
}

func printSSHFP(w io.Writer, dir, address string) error {
	name, _, err := splitAddress(address)
	if err != nil {
		return err
	}
	// Without a final dot, a zone file would add its own name to a full one.
	if strings.Contains(name, ".") {
		name = strings.TrimSuffix(name, ".") + "."
	}
	return publish(w, dir, func(key ssh.PublicKey) string {
		const typeSHA256 = 2
		return fmt.Sprintf("%s IN SSHFP %d %d %x", name, sshfpAlgorithms[key.Type()], typeSHA256, sha256.Sum256(key.Marshal()))
	})
}

// publish prints a line for each key that clients should trust.
func publish(w io.Writer, dir string, line func(ssh.PublicKey) string) error {
	keys, err := hostkeys.Load(dir)
	for _, key := range []ssh.Signer{keys.Current, keys.Next} {
		if key != nil && err == nil {
			_, err = fmt.Fprintln(w, line(key.PublicKey()))
		}
	}
	return err
}

var hostName = regexp.MustCompile(`^\w[\w.-]*$`)

func splitAddress(address string) (name, port string, err error) {
	if name, port, err = net.SplitHostPort(address); err != nil {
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

func importKey(w io.Writer, dir, file string) error {
	keys, err := hostkeys.Import(dir, file)
	return reportKeys(w, dir, keys, err)
}

func rotateKey(w io.Writer, dir, _ string) error {
	keys, err := hostkeys.Rotate(dir)
	return reportKeys(w, dir, keys, err)
}

func retireKey(w io.Writer, dir, _ string) error {
	keys, err := hostkeys.Retire(dir)
	return reportKeys(w, dir, keys, err)
}

// reportKeys shows how a change has left the folder, and what to do next.
func reportKeys(w io.Writer, dir string, keys hostkeys.Set, err error) error {
	if err == nil {
		err = listKeys(w, dir, "")
	}
	if err == nil && keys.Next != nil {
		_, err = fmt.Fprintln(w, "\nOpenSSH clients learn the next key as they connect; the server needs no restart.\n"+
			"To switch to it, run `gridmatch hostkeys retire`.")
	}
	return err
}
