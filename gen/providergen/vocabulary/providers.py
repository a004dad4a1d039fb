"""What hand-written providers call their settings."""

_KEYS = "api_token access_token auth_token bearer_token token api_key access_key key"
# What providers call each setting, the likeliest first.
OTHER_SETTING_NAMES = {
    "endpoint": "api_endpoint base_url api_base_url api_url url server_url host_url api_host "
    "host hostname server address",
    "token": _KEYS,
    "api_key": f"api_key {_KEYS}",
    "username": "user user_name login",
    "password": "pass",
    "client_id": "oauth_client_id",
    "client_secret": "oauth_client_secret",
    "token_url": "oauth_token_url token_endpoint",
    "extra_headers": "headers http_headers custom_headers additional_headers",
    "tls_ca_certificate": "ca_cert_pem ca_certificate_pem",
    "tls_client_certificate": "client_cert_pem client_certificate_pem",
    "tls_client_key": "client_key_pem",
}
