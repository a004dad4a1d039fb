package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// authorized calls an API that issues tokens at /token, and returns its Authorization header or the error's message.
func authorized(ctx context.Context, t *testing.T, credential Credential, issue http.HandlerFunc) string {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "application/json"); r.URL.Path == "/token" {
			issue(w, r)
		} else {
			fmt.Fprint(w, value.JSON(r.Header.Get("Authorization")))
		}
	})
	credential.User, credential.Secret, credential.TokenURL = "user", "secret", endpoint+"/token"
	credential.Login = api.Login{TokenField: "access_token"}
	resp, err := connect(t, endpoint, credential).Do(ctx, &Request{Method: "POST", Path: "/a"})
	if err != nil {
		return err.Error()
	}
	return value.Text(resp.Body)
}

func TestOnlyAPassingFailureOfTheTokenServerIsRepeated(t *testing.T) {
	for _, kind := range []string{"client_credentials", "password", "login"} {
		for status, isRepeated := range map[int]bool{503: true, 429: true, 0: true, 401: false} {
			var calls atomic.Int32
			got := authorized(t.Context(), t, Credential{Kind: kind}, func(w http.ResponseWriter, _ *http.Request) {
				if calls.Add(1) <= 3 && status == 0 {
					panic(http.ErrAbortHandler)
				} else if calls.Load() <= 3 {
					w.WriteHeader(status)
				}
				fmt.Fprint(w, `{"access_token": "issued"}`)
			})
			if (got == "Bearer issued") != isRepeated {
				t.Errorf("%s after %d: %s", kind, status, got)
			}
		}
	}
}

func TestATokenIsWaitedForOnlyAsLongAsTheStepHas(t *testing.T) {
	for after, want := range map[string]string{"1": "Bearer issued", "3600": "503 Service Unavailable"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		ready := time.Now().Add(time.Second)
		got := authorized(ctx, t, Credential{Kind: "login"}, func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Retry-After", after); time.Now().Before(ready) {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprint(w, `{"access_token": "issued"}`)
		})
		if cancel(); !strings.Contains(got, want) {
			t.Errorf("Retry-After %s: %s", after, got)
		}
	}
}

func TestTokenTypes(t *testing.T) {
	for _, c := range []struct{ kind, prefix, want string }{
		{"bearer", "", "Bearer issued"}, {"BearerToken", "", "Bearer issued"},
		{"DPoP", "", `of type "DPoP"`}, {"jwt", "JWT ", "JWT issued"},
	} {
		credential := Credential{Kind: "client_credentials", Prefix: c.prefix}
		got := authorized(t.Context(), t, credential, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"access_token": "issued", "token_type": %q}`, c.kind)
		})
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", c.kind, got)
		}
	}
}

func TestTokenParameters(t *testing.T) {
	for _, kind := range []string{"client_credentials", "password"} {
		credential := Credential{Kind: kind, TokenParameters: map[string]string{"audience": "things"}}
		got := authorized(t.Context(), t, credential, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"access_token": "%s-%s"}`, r.FormValue("grant_type"), r.FormValue("audience"))
		})
		if got != "Bearer "+kind+"-things" {
			t.Error(got)
		}
	}
}
