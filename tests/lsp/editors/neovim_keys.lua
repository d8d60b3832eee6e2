-- Completes a key and renames one as a user would, and prints what Neovim then had.
local seen = {}

local function wait(what, probe)
  assert(vim.wait(60000, probe, 20), "no " .. what)
end

vim.cmd.edit("tool/job.py")
local job = vim.api.nvim_get_current_buf()
wait("lens", function()
  return vim.lsp.codelens.get({ bufnr = job })[1] ~= nil
end)

-- The menu of CTRL-X CTRL-O needs a screen, so its rows are taken on their way there.
vim.fn.append("$", 'boat = "🚢" + os.getenv("FERRY_")')
vim.fn.search('FERRY_\\zs"')
vim.api.nvim_get_mode = function()
  return { mode = "i" }
end
vim.fn.complete = function(column, rows)
  seen.kept, seen.offered = vim.fn.getline("."):sub(1, column - 1), {}
  for _, row in ipairs(rows) do
    seen.offered[row.word] = row.menu
  end
end
vim.lsp.omnifunc(1, "")
wait("completion", function()
  return seen.offered ~= nil
end)

vim.fn.setline(".", 'boat = "🚢" + os.getenv("FERRY_DOCK")')
vim.fn.search("FERRY_DOCK", "b")
vim.notify = function(message)
  seen.refusal = message
end
vim.lsp.buf.rename("FERRY_OARS")
wait("refusal", function()
  return seen.refusal ~= nil
end)
vim.ui.input = function(options, on_confirm)
  seen.prompt = options.default
  on_confirm("FERRY_PIER")
end
vim.lsp.buf.rename()
wait("rename", function()
  return vim.fn.getline("."):find("PIER") ~= nil
end)
vim.cmd("silent wall")
io.stdout:write(vim.json.encode(seen))
