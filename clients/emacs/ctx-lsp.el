;;; ctx-lsp.el --- ctx-lsp in Eglot  -*- lexical-binding: t -*-
;; Emacs 30 or later.  Paste into init.el, then run M-x eglot in a project's file.

(defun ctx-lsp-beside (main)
  "The command that runs ctx-lsp beside MAIN, the language's own server.
Eglot runs one server for a buffer, so it takes rass to have both."
  (cond ((not (and main (executable-find (car main)))) '("ctx-lsp" "serve"))
        ((executable-find "rass") `("rass" "--" ,@main "--" "ctx-lsp" "serve"))
        (t (message "ctx-lsp checks nothing beside %s until rass is installed" (car main))
           main)))

(with-eval-after-load 'eglot
  (pcase-dolist (`(,modes . ,main)
                 '(((c-mode c-ts-mode c++-mode c++-ts-mode) "clangd")
                   ((python-mode python-ts-mode) "pylsp")
                   ((nxml-mode conf-mode yaml-mode yaml-ts-mode markdown-mode rst-mode))))
    (add-to-list 'eglot-server-programs (cons modes (ctx-lsp-beside main)))))
