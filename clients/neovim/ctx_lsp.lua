-- Neovim 0.12 or later. Paste into init.lua, or save as plugin/ctx_lsp.lua in your configuration folder.
vim.lsp.config("ctx_lsp", {
  cmd = { "ctx-lsp", "serve" },
  root_markers = { ".ctx-lsp.toml", ".git" },
  workspace_required = true,
  init_options = { hoverLinks = false }, -- Neovim hides a link's address, but still wraps the line around it.
  on_attach = function(_, buffer)
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("ctx_lsp")
if vim.fn.executable("ctx-lsp") == 0 then -- Neovim would say so only in its log.
  vim.notify("ctx-lsp is not on PATH, so nothing is checked", vim.log.levels.WARN)
end
