package wording

import (
	"cmp"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
)

// OtherKeyAdvice is for somebody who is not the player that they expected to be.
const OtherKeyAdvice = "ssh offers an agent's keys before the one that -i names: add -o IdentitiesOnly=yes to use only yours"

// Who returns what `whoami` shows.
func Who(who account.Who) []string {
	lines := []string{"Name: " + who.Name, "Sign-in: " + string(who.Method), "Key: " + string(cmp.Or(who.Key, "none")), "Role: " + string(who.Role)}
	if who.Key != "" {
		lines = append(lines, "Not the key that you meant? Give ssh -o IdentitiesOnly=yes as well as -i.")
	}
	return lines
}

// Greeting says who is playing. With an SSH agent, that may be a surprise.
func Greeting(name string, method rules.Method) string {
	if method == rules.AsGuest {
		return fmt.Sprintf("You are %s, a guest. Played before? Type login and your code.", name)
	}
	return fmt.Sprintf("You are %s. Anyone else: type logout.", name)
}

// Code shows a sign-in code.
func Code(code account.Code) string { return "Sign-in code: " + string(code) }

// CodeAdvice goes with a new sign-in code.
const CodeAdvice = "Write it down: type login and this code to be you again, on any machine."

// CodeAndAdvice is Code and CodeAdvice, for a screen with room for only one line.
func CodeAndAdvice(code account.Code) string {
	return "Write it down: login " + string(code) + " signs you in again, on any machine."
}
