#!/bin/bash
# Puts the release workflow's secrets into a new keychain, and prints the variables with which
# macos_image.py then signs and notarises.
set -euo pipefail

{
    keychain=$RUNNER_TEMP/signing.keychain-db
    file=$RUNNER_TEMP/certificate.p12
    password=$(uuidgen)
    security create-keychain -p "$password" "$keychain"
    security set-keychain-settings "$keychain" # or it locks after five minutes
    security unlock-keychain -p "$password" "$keychain"
    security list-keychains -d user -s "$keychain"
    base64 --decode <<<"$CERTIFICATE" >"$file"
    security import "$file" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
    rm "$file"
    security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
    xcrun notarytool store-credentials cnstudio \
        --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM" --password "$APPLE_PASSWORD"
} >&2
echo "CNSTUDIO_SIGNING_IDENTITY=$IDENTITY"
echo "CNSTUDIO_NOTARY_PROFILE=cnstudio"
