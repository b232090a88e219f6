# Releases the version in pyproject.toml. The tags point at a commit on no branch, whose action.yml names the
# image by digest, so that users pull it in place of building it in every job, and whose files name this repository.
name: Release
on:
  workflow_dispatch:
permissions: {}
concurrency: release
defaults:
  run:
    shell: bash
jobs:
  test:
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yml

  version:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      version: ${{ steps.read.outputs.version }}
      image: ${{ steps.read.outputs.image }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - id: read
        run: |
          version=$(python3 -c 'import tomllib; print(tomllib.load(open("pyproject.toml", "rb"))["project"]["version"])')
          if git rev-parse --quiet --verify "refs/tags/v$version"; then
            echo "v$version is already released. Raise the version in pyproject.toml." >&2
            exit 1
          fi
          printf 'version=%s\nimage=ghcr.io/%s\n' "$version" "${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"

  image:
    needs: [test, version]
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write # the image
    env:
      TAG: ${{ needs.version.outputs.image }}:${{ needs.version.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: .github/use-repository "$GITHUB_REPOSITORY"
      - run: docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$TAG" .
      - run: docker run --rm "$TAG" demo
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$TAG"

  publish:
    needs: [version, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write # the tags and the release
      packages: write # the image for both architectures
    env:
      IMAGE: ${{ needs.version.outputs.image }}
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: .github/use-repository "$GITHUB_REPOSITORY"
      - run: pipx run build
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major=${VERSION%%.*}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" --tag "$IMAGE:$major" "$IMAGE:$VERSION"-{amd64,arm64}
          digest=$(docker buildx imagetools inspect "$IMAGE:$VERSION" --format '{{json .Manifest}}' | jq -er .digest)

          git switch --detach
          .github/use-image "$IMAGE@$digest"
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --all --message "Release $VERSION"
          gh auth setup-git
          git push --atomic origin "HEAD:refs/tags/v$VERSION" "+HEAD:refs/tags/v$major"
          gh release create "v$VERSION" dist/* --verify-tag --generate-notes
