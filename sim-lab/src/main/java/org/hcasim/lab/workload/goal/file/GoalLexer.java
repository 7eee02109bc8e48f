package org.hcasim.lab.workload.goal.file;

import java.io.IOException;
import java.io.Reader;
import org.hcasim.core.BadInputException;

/** Cuts the text of a schedule into words and the marks {@code : { }}, and drops comments. */
final class GoalLexer {
  private static final int MAX_WORD_LENGTH = 1024;
  private static final int END = -1;

  private final Reader text;
  private final String source;
  private final char[] buffer = new char[1 << 16];
  private final char[] word = new char[MAX_WORD_LENGTH];
  private int position;
  private int limit;
  private int current;
  private int line = 1;
  private String next = "";
  private int nextLine;

  GoalLexer(Reader text, String source) throws IOException {
    this.text = text;
    this.source = source;
    advance();
    take();
  }

  /** The next token; empty at the end of the text. */
  String peek() {
    return next;
  }

  /** The line of the next token. */
  int line() {
    return nextLine;
  }

  String take() throws IOException {
    String taken = next;
    skipBlanks();
    nextLine = line;
    int length = 0;
    if (isMark(current)) {
      word[length++] = (char) current;
      advance();
    } else {
      for (; current != END && current != '/' && !isMark(current) && !isBlank(current); advance()) {
        if (current == 'n' && length > 0 && Character.isDigit(word[0])) {
          break; // ATLAHS writes "cpu 1nic 0".
        } else if (length == MAX_WORD_LENGTH) {
          throw error(
              line, "a word is longer than the limit of " + MAX_WORD_LENGTH + " characters");
        }
        word[length++] = (char) current;
      }
    }
    next = new String(word, 0, length);
    return taken;
  }

  BadInputException error(int atLine, String problem) {
    return new BadInputException(source + ", line " + atLine + ": " + problem);
  }

  private void skipBlanks() throws IOException {
    while (isBlank(current) || current == '/') {
      boolean slash = current == '/';
      int startLine = line;
      advance();
      if (slash && current == '/') {
        while (current != END && current != '\n' && current != '\r') {
          advance();
        }
      } else if (slash && current == '*') {
        skipBlockComment(startLine);
      } else if (slash) {
        throw error(startLine, "a comment begins with // or /*, not with one slash");
      }
    }
  }

  private void skipBlockComment(int startLine) throws IOException {
    advance();
    for (int before = 0; before != '*' || current != '/'; advance()) {
      if (current == END) {
        throw error(startLine, "this comment is never closed with */");
      }
      before = current;
    }
    advance();
  }

  private void advance() throws IOException {
    int before = current;
    if (position == limit) {
      position = 0;
      limit = Math.max(0, text.read(buffer));
    }
    current = position < limit ? buffer[position++] : END;
    if (before == '\n' || (before == '\r' && current != '\n')) {
      line++;
    }
  }

  private static boolean isMark(int c) {
    return c == ':' || c == '{' || c == '}';
  }

  private static boolean isBlank(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || (c > 127 && Character.isSpaceChar(c));
  }
}
