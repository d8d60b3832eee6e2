;;; Does what a user would, and prints what Emacs showed.  -*- lexical-binding: t -*-
(require 'eglot)
(setq eglot-sync-connect t
      eglot-confirm-server-edits nil)

(defun wait (what probe)
  (let ((deadline (+ (float-time) 60)) value)
    (while (not (setq value (funcall probe)))
      (when (> (float-time) deadline) (error "No %s" what))
      (accept-process-output nil 0.05))
    value))

(defun run-action (pattern)
  (eglot-execute (eglot-current-server)
                 (seq-find (lambda (action) (string-match-p pattern (plist-get action :title)))
                           (eglot-code-actions (point) (point)))))

(let* ((root default-directory)
       (source (find-file "src/uart.cpp"))
       diagnostic hover opened)
  (call-interactively #'eglot)
  (setq diagnostic (flymake-diagnostic-text
                    (wait "diagnostic" (lambda () (flymake-start) (car (flymake-diagnostics))))))

  (search-forward "TIMEOUT")
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
  (wait "hover" (lambda () hover))

  (run-action "^Open config")
  (with-current-buffer (wait "opened place" (lambda () (get-buffer "uart.xml")))
    (setq opened (vector (file-relative-name buffer-file-name root) (line-number-at-pos))))

  (switch-to-buffer source)
  (run-action "300")
  (eglot--signal-textDocument/didChange) ; An idle timer does this, and batch mode is never idle.
  (wait "cleared diagnostic" (lambda () (flymake-start) (null (flymake-diagnostics))))
  (princ (decode-coding-string
          (json-serialize (list :diagnostic diagnostic :hover hover :opened opened
                                :fixed (buffer-substring-no-properties (pos-bol) (pos-eol))))
          'utf-8))
  (eglot-shutdown (eglot-current-server)))
