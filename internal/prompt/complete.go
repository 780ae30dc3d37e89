package prompt

import "strings"

// Completions returns every line that the typed one could be the start of.
func Completions(line string) []string {
	line = strings.ToLower(strings.TrimLeft(line, " "))
	if line == "" {
		return nil
	}
	var candidates []string
	name, _, hasArg := strings.Cut(line, " ")
	word, _ := lookUp(name)
	if !hasArg {
		candidates = longNames(func(Word) bool { return true })
	} else if word.options != nil {
		candidates = word.options()
	}
	done := line[:strings.LastIndex(line, " ")+1]
	var lines []string
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, line[len(done):]) {
			lines = append(lines, done+candidate)
		}
	}
	return lines
}

// Complete extends a line as far as its Completions agree.
func Complete(line string) string {
	lines := Completions(line)
	if len(lines) == 0 {
		return line
	}
	common := lines[0]
	for _, other := range lines {
		for !strings.HasPrefix(other, common) {
			common = common[:len(common)-1]
		}
	}
	word, _ := lookUp(common)
	if len(lines) == 1 && word.Args != "" {
		return common + " "
	}
	return common
}
