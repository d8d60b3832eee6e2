-- Does what a user would, and prints what Neovim showed.
local seen = {}

local function wait(what, probe)
  local value
  local function is_there()
    value = probe()
    return value
  end
  assert(vim.wait(60000, is_there, 20), "no " .. what)
  return value
end

local function choose(pattern)
  vim.ui.select = function(items, options, on_choice)
    for index, item in ipairs(items) do
      if (options.format_item or tostring)(item):find(pattern) then
        return on_choice(item, index)
      end
    end
  end
end

vim.cmd.edit("src/uart.cpp")
local source = vim.api.nvim_get_current_buf()
local function message()
  return (vim.diagnostic.get(source)[1] or {}).message
end
seen.diagnostic = wait("diagnostic", message)

vim.fn.search("TIMEOUT_MS")
vim.lsp.buf.hover()
local float = wait("hover", function()
  return vim.b[source].lsp_floating_preview
end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, false), "\n")
vim.api.nvim_win_close(float, true)

seen.lens = wait("lens", function()
  local first = vim.lsp.codelens.get({ bufnr = source })[1]
  return first and first.lens.command.title:find("conflict") and first.lens.command.title
end)
choose("uart.xml")
vim.lsp.codelens.run()
wait("opened place", function()
  return vim.api.nvim_get_current_buf() ~= source
end)
seen.opened = { vim.fn.expand("%:."), vim.fn.line(".") }
vim.cmd.bwipeout()

vim.fn.writefile({ '<uart><timeout unit="ms">320</timeout></uart>' }, "config/uart.xml")
seen.after_change_on_disk = wait("new message", function()
  return message() ~= seen.diagnostic and message()
end)

vim.api.nvim_set_current_buf(source)
vim.fn.cursor(1, 20)
choose("320")
vim.lsp.buf.code_action()
wait("cleared diagnostic", function()
  return message() == nil
end)
seen.fixed = vim.fn.getline(1)
io.stdout:write(vim.json.encode(seen))
