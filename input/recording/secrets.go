package recording

import (
	"regexp"
	"sync"
)

// secrets each keep their first group. They compile on first use, as most logs have no failure.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	const (
		name  = `(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|api[_.-]?key|access[_.-]?key|private[_.-]?key|account[_.-]?key|user\.info|jaas\.config|signature|\bsig|\bauth(?:orization)?)`
		value = `(?:\\?"[^"]*"?|'[^']*'?|(?:(?:Basic|Bearer) +)?\S+)`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)(jaas\.config\W+).+`),
		regexp.MustCompile(`(?i)(` + name + `(?:[_.-]?(?:key|id|value))?\\?["']? *(?:=>?|:) *)` + value),
		regexp.MustCompile(`(?i)(\b(?:pass(?:word|wd|phrase)|secret) +(?:is +|was +)?)(?:"[^"]*"|'[^']*'|\S*[\d_!@#$%^*+-]\S*)`),
		regexp.MustCompile(`(?i)(<[\w:.-]*` + name + `\b[^<>]*>)[^<]+`),
		regexp.MustCompile(`(?i)(\b(?:Basic|Bearer) +)[\w+/=.~-]{8,}`),
		regexp.MustCompile(`(://[^/\s:@]*:|jdbc:oracle:\w+:[^/\s]+/)\S+(?P<at>@)`),
	}
})

// withoutSecrets hides what a message names as a password, a token or a key, and the password in an address.
func withoutSecrets(message string) string {
	for _, secret := range secrets() {
		message = secret.ReplaceAllString(message, "${1}[hidden]${at}")
	}
	return message
}
