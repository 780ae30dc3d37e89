package command

import "github.com/spf13/cobra"

func (Env) classCommands() []*cobra.Command { return nil }
