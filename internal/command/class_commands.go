package command

import "github.com/spf13/cobra"

func (e Env) classCommands() []*cobra.Command {
	return []*cobra.Command{e.class(), e.announce(), e.kick()}
}
