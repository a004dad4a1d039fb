package cloudcontrol

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// statuses holds the HTTP status that means what each error does. AWS itself sends nearly all as 400.
var statuses = map[string]int{
	"ResourceNotFoundException":     http.StatusNotFound,
	"RequestTokenNotFoundException": http.StatusNotFound,

	"AlreadyExistsException":       http.StatusConflict,
	"ConcurrentOperationException": http.StatusLocked,

	"ThrottlingException":       http.StatusTooManyRequests,
	"ResourceConflictException": http.StatusServiceUnavailable,

	"HandlerInternalFailureException": http.StatusBadGateway,
	"NetworkFailureException":         http.StatusBadGateway,
	"ServiceInternalErrorException":   http.StatusBadGateway,

	"AccessDeniedException":       http.StatusUnauthorized,
	"ExpiredTokenException":       http.StatusUnauthorized,
	"InvalidCredentialsException": http.StatusUnauthorized,
	"InvalidSignatureException":   http.StatusUnauthorized,
	"UnrecognizedClientException": http.StatusUnauthorized,
}

// refusalOf returns an error only if there was no answer, or none that could be read.
func refusalOf(err error, signedWith aws.Credentials) (answer, error) {
	var said smithy.APIError
	var received *smithyhttp.ResponseError
	if !errors.As(err, &received) || received.HTTPStatusCode() < http.StatusMultipleChoices {
		return answer{}, err
	}
	code, message := "UnknownError", "the response is not one of Cloud Control's"
	if errors.As(err, &said) {
		code, message = said.ErrorCode(), said.ErrorMessage()
	}
	// A refused signature comes back with the request that was signed.
	for _, secret := range []string{signedWith.SecretAccessKey, signedWith.SessionToken} {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "(sensitive)")
		}
	}
	reply := refusal(cmp.Or(statuses[code], received.HTTPStatusCode()), code, message+adviceFor(code))
	if wait := received.Response.Header.Get("Retry-After"); wait != "" {
		reply.header.Set("Retry-After", wait)
	} else if reply.status == http.StatusLocked {
		reply.header.Set("Retry-After", "1")
	}
	return reply, nil
}

func refusal(status int, code, message string) answer {
	return answer{status: status, header: http.Header{}, body: map[string]string{"code": code, "message": message}}
}

// malformed is the answer for a success that lacks what Cloud Control promises.
func malformed(why string) answer {
	return refusal(http.StatusBadGateway, "MalformedResponse", "the response is not one of Cloud Control's: "+why)
}

// adviceFor takes the code of an error or of a failed event.
func adviceFor(code string) string {
	if strings.HasPrefix(code, "NotUpdatable") {
		return " (AWS cannot make this change in place. Ask for a replacement of the resource, or undo the change.)"
	}
	return ""
}
