package ci

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

// An api is a token for a host. Both hosts take it as a bearer token, and speak JSON.
type api struct{ token string }

var client = &http.Client{
	Timeout: 30 * time.Second,
	// A redirected POST arrives as a GET, whose success would pass for a written comment.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// call sends one value and reads another. Either may be nil.
func (a api) call(method, address string, send, into any) (http.Header, error) {
	var body bytes.Buffer
	if send != nil {
		if err := json.NewEncoder(&body).Encode(send); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequest(method, address, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "topolens")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		var said struct{ Message string }
		_ = json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&said) // a proxy's page has no message
		return nil, fmt.Errorf("%s %s: %s %q", method, request.URL.Path, response.Status, said.Message)
	}
	if into != nil {
		if err := json.NewDecoder(response.Body).Decode(into); err != nil {
			return nil, fmt.Errorf("%s %s: %w", method, request.URL.Path, err)
		}
	}
	return response.Header, nil
}
