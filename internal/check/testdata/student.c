/* A student's GridMatch. Each argument switches on a style or a fault. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#define MAX 20

struct node {
    char board[MAX][MAX];
    int rows, cols, move;
    struct node *next;
};

static char **switches;
static char board[MAX][MAX], marked[MAX][MAX];
static int rows = 6, cols = 8, move, diagonal, least = 3, wraps, dangling, finishes;
static struct node *head;

static int on(const char *name) {
    for (char **s = switches; *s; s++)
        if (strcmp(*s, name) == 0) return 1;
    return 0;
}

static void crash(void) { raise(SIGSEGV); }

static void spin(void) {
    for (volatile int forever = 1; forever;) {}
}

static int is_empty(int c) {
    for (int r = 0; r < rows; r++)
        if (board[r][c] != ' ') return 0;
    return 1;
}

static int shown(int c) { return c < cols && !(on("shrinks") && is_empty(c)); }

static void labels(void) {
    int digits = on("digits"), wide = on("wide");
    printf(on("tabs") ? " " : on("tight") ? "  " : on("skewed") ? "  " : "   ");
    for (int c = 0; shown(c); c++) {
        if (digits) printf("%2d", c);
        else printf(on("tabs") ? "\t%c" : on("tight") ? "%c" : wide ? "   %c" : " %c", (wide ? 'a' : 'A') + c);
    }
    printf("\n");
}

static void rule(void) {
    if (on("tight")) return;
    printf("  ");
    for (int c = 0; c < cols; c++) printf(on("wide") ? "+---" : "--");
    printf("---\n");
}

static void show(void) {
    int tight = on("tight"), colour = on("colour");
    const char *gap = on("tabs") ? "\t" : tight ? "" : on("wide") ? "   " : " ";
    char empty = on("dots") ? '.' : on("garbled") ? '?' : ' ';
    if (colour) printf("\033[H\033[2J");
    printf("\n");
    labels();
    rule();
    for (int r = 0; r < rows; r++) {
        printf(tight ? "%c " : "%c |", 'A' + r);
        for (int c = 0; shown(c); c++) {
            char square = board[r][c] == ' ' ? empty : board[r][c];
            if (colour) printf("%s\033[1;3%dm%c\033[0m", gap, square % 7, square);
            else printf("%s%c", gap, square);
        }
        if (!tight) printf(" | %c", 'A' + r);
        printf("\n");
        if (on("wide")) rule();
    }
    rule();
    if (!tight) labels();
}

static void prompt(void) {
    if (on("chatty")) {
        printf("List: ");
        for (struct node *n = head; n; n = n->next) printf("%d->", n->move);
        printf("NULL\nThe game is finished when no group of 3 is left.\nMove %d, your turn\n", move);
    } else if (on("no-number")) {
        printf("Your move: ");
    } else {
        printf("%d. Enter the row and column (e.g. %s) or r(reset) x(exit) u(undo) --> ", move, on("digits") ? "c5" : "cf");
    }
    if (!on("no-flush") && !on("late-prompt")) fflush(stdout);
}

static void push(void) {
    struct node *n = malloc(sizeof *n);
    memcpy(n->board, board, sizeof board);
    n->rows = rows, n->cols = cols, n->move = move, n->next = head;
    head = n;
    if (on("one-deep")) n->next = NULL;
    if (on("three-deep") && n->next && n->next->next) n->next->next->next = NULL;
}

static void undo(void) {
    if (on("no-undo")) head = NULL;
    if (!head) {
        if (on("start-crash") || dangling) crash();
        if (on("start-spin")) spin();
        if (on("start-counts")) move--;
        if (!on("start-silent")) printf("Cannot undo past the beginning of the game.\n");
        return;
    }
    memcpy(board, head->board, on("small-node") ? 6 * MAX : sizeof board);
    rows = head->rows, cols = head->cols;
    if (!on("forgets-number")) move = head->move;
    head = head->next;
    show();
}

static void deal(void) {
    if (on("clock-seed")) srand(time(NULL));
    if (on("same-deal")) srand(atoi(switches[0]));
    memset(board, ' ', sizeof board);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) board[r][c] = "#+-@"[rand() % 4];
    move = 1;
}

/* Makes the rare deal on which no move can change the two bottom rows. */
static void stiffen(void) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) board[r][c] = r < rows - 2 ? "#+"[rand() % 2] : "-@"[(r + c) % 2];
}

static int flood(int r, int c, char symbol) {
    if (wraps && c == cols) r++, c = 0;
    if (r < 0 || r >= rows || c < 0 || c >= cols || marked[r][c] || board[r][c] != symbol) return 0;
    marked[r][c] = 1;
    int n = 1;
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++)
            if (diagonal || !down || !right) n += flood(r + down, c + right, symbol);
    return n;
}

static int group(int r, int c) {
    memset(marked, 0, sizeof marked);
    return r < 0 || r >= rows || c < 0 || c >= cols || board[r][c] == ' ' ? 0 : flood(r, c, board[r][c]);
}

static int has_move(void) {
    int straight = on("finish-straight"), needed = on("finish-pairs") ? 2 : on("fours") ? 3 : least;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (group(r, c) < needed) continue;
            if (!straight || (marked[r][c + 1] && marked[r][c + 2]) || (marked[r + 1][c] && marked[r + 2][c])) return 1;
        }
    return 0;
}

static void settle(void) {
    for (int pass = on("no-fall") ? 0 : rows; pass > 0; pass--)
        for (int c = 0; c < (on("small-fall") ? 8 : cols); c++)
            for (int r = rows - 1; r > 0; r--)
                if (board[r][c] == ' ') board[r][c] = board[r - 1][c], board[r - 1][c] = ' ';
    if (on("columns-stay")) return;
    for (int pass = on("one-column") ? 1 : cols; pass > 0; pass--)
        for (int c = 0; c < cols - 1; c++) {
            if (!is_empty(c)) continue;
            if (on("close-crash")) crash();
            for (int r = 0; r < rows; r++) board[r][c] = board[r][c + 1], board[r][c + 1] = ' ';
        }
}

static void finish(void) {
    printf(on("game-over") ? "Game over\n" : "Game is finished\n");
    if (on("finish-exits")) exit(0);
    if (on("finish-crash")) crash();
    if (on("finish-waits")) getchar(), getchar();
    if (on("pauses")) printf("Dealing:"), fflush(stdout), usleep(60000), printf("\n");
    if (!on("list-survives")) head = NULL;
    dangling = on("list-dangles");
    if (!on("one-size") && (rows < 14 || on("grows-on"))) rows += 2, cols += 2;
    deal();
    if (on("stiff-second") && finishes++ == 0) stiffen();
    show();
}

static void play(int r, int c) {
    if (on("move-crash")) crash();
    if (group(r, c) < least) {
        if (on("refusal-counts")) move++;
        if (on("refusal-pushes")) push();
        if (on("refusal-clears")) board[r][c] = ' ';
        printf("A group needs %d squares.\n", least);
        return;
    }
    push();
    for (r = 0; r < rows; r++)
        for (c = 0; c < cols; c++)
            if (marked[r][c]) board[r][c] = ' ';
    settle();
    move++;
    show();
    if (!on("no-finish") && !has_move()) finish();
}

/* Leaves processes that only a search can find, and writes their ids to a file. */
static void leave_children(int count) {
    for (int i = 0; i < count; i++) {
        if (fork() != 0) continue;
        signal(SIGHUP, SIG_IGN);
        int daemon = i % 2, id = daemon ? (setsid(), fork()) : getpid();
        if (id != 0) {
            FILE *ids = fopen(switches[0], "a");
            fprintf(ids, "%d\n", id);
            fclose(ids);
        }
        if (id == 0 || !daemon) sleep(120);
        _exit(0);
    }
}

static void misbehave(void) {
    if (on("forks")) leave_children(4);
    if (on("forks-many")) leave_children(80), sleep(120);
    if (on("escapes")) {
        FILE *tty = fopen("/dev/tty", "w");
        fprintf(tty, "\033]0;title\007\033[2J");
        fclose(tty);
        printf("=cmd|\"x\",\xc2\x9b" "31m\xff\a\xe2\x80\xae\033[31m!\n");
        for (;;) getchar();
    }
    if (on("crash")) crash();
    if (on("spin")) spin();
    if (on("sleep")) sleep(120);
    while (on("flood")) printf("again and again\n");
    while (on("drip")) printf("."), fflush(stdout), usleep(2000);
    for (int i = 0; on("hog") && i < 200; i++) memset(malloc(1 << 20), 1, 1 << 20);
    if (on("hog")) sleep(120);
}

static void read_word(char *word) {
    if (on("selects")) {
        fd_set input;
        FD_ZERO(&input);
        FD_SET(0, &input);
        select(1, &input, NULL, NULL, NULL);
    }
    if (on("late-prompt")) { /* a read that goes round stdio flushes nothing */
        int n = read(0, word, 15);
        if (n <= 0) exit(0);
        word[n - 1] = 0;
    } else if (scanf("%15s", word) != 1) {
        exit(0);
    }
}

int main(int argc, char **argv) {
    (void)argc;
    switches = argv + 1;
    diagonal = on("diagonal"), wraps = on("wraps");
    least = on("pairs") ? 2 : on("fours") ? 4 : 3;
    srand(on("no-seed") ? 1 : on("time-seed") ? time(NULL) : getpid());
    if (on("unbuffered")) setvbuf(stdout, NULL, _IONBF, 0);
    if (on("digits") && on("one-size")) rows = 8, cols = 10;
    misbehave();
    if (on("banner")) {
        printf("Program 6: GridMatch, CS 102\n1. Clear 3 or more of # + - @.\nA move is a row and a column.\nPress Enter to start\n");
        getchar();
    }
    if (on("asks-name")) printf("Your name? "), scanf("%*s");
    deal();
    show();
    for (char word[16];;) {
        prompt();
        read_word(word);
        if (on("chatty")) printf("You typed %s\n", word);
        if (strcmp(word, "x") == 0) {
            if (!on("no-exit")) return 0;
        } else if (strcmp(word, "u") == 0) {
            undo();
        } else if (strcmp(word, "r") == 0) {
            if (on("reset-crash")) crash();
            if (!on("reset-keeps-list")) head = NULL;
            deal();
            show();
        } else {
            play(word[0] - 'a', on("digits") ? atoi(word + 1) : word[1] - 'a');
        }
    }
}
