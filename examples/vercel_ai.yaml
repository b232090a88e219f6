# The route that `useChat` posts to, on a protected Vercel deployment. A discovered preview replaces `url`.
target:
  type: vercel_ai
  url: https://shop-git-main-acme.vercel.app
  path: /api/chat
  headers:
    x-vercel-protection-bypass: ${VERCEL_BYPASS}
  allowed_hosts: ["*-acme.vercel.app"]
