/* SUNDIALS CVODE baseline: hand-written right-hand sides, analytic Jacobians.
 *
 * `go run ./tools/timings -sundials DIR cvode` builds and runs it.
 *
 * Prints one line for each model: name, CPU microseconds per solve, error.
 * The error is the largest deviation of a state on the output grid, relative to
 * that state's peak on the grid.  For each method and atol rule the program takes
 * the loosest rtol (quarter decades) at which this and the next tighter run both
 * reach 1e-5, and reports the fastest.  The settings go to stderr.  A solve is
 * CVodeReInit plus the whole output grid; allocation is outside the timing.
 *
 * The reference is CVODE at 1e-13.  It is written to DIR/NAME.f64, where DIR is
 * the argument (raw doubles, one row for each output time).
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunlinsol/sunlinsol_klu.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

enum { N = 1000 };
enum { BDF, BDF_KLU, ADAMS_NEWTON, ADAMS_FIXED, METHODS };
static const char *method_name[] = {"BDF", "BDF+KLU", "Adams+Newton", "Adams+fixed-point"};

#define RHS(name) static int name(double t, N_Vector Y, N_Vector D, void *u)
#define JAC(name) static int name(double t, N_Vector Y, N_Vector D, SUNMatrix J, void *u, N_Vector a, N_Vector b, N_Vector c)
#define YD const double *restrict y = NV_DATA_S(Y); double *restrict d = NV_DATA_S(D); (void)d; (void)y
#define E(i, j) SM_ELEMENT_D(J, i, j)
#define B(i, j) SM_ELEMENT_B(J, i, j)

RHS(rlc) { YD; d[0] = 2 * y[1]; d[1] = 10 - 2 * y[1] - 10 * y[0]; return 0; }
JAC(rlc_j) { E(0, 1) = 2; E(1, 0) = -10; E(1, 1) = -2; return 0; }

RHS(vdp) { YD; d[0] = y[1]; d[1] = 1000 * (1 - y[0] * y[0]) * y[1] - y[0]; return 0; }
JAC(vdp_j) { YD; E(0, 1) = 1; E(1, 0) = -2000 * y[0] * y[1] - 1; E(1, 1) = 1000 * (1 - y[0] * y[0]); return 0; }

RHS(rob) { YD; d[0] = 1e4 * y[1] * y[2] - 0.04 * y[0]; d[2] = 3e7 * y[1] * y[1]; d[1] = -d[0] - d[2]; return 0; }
JAC(rob_j) {
  YD; E(0, 0) = -0.04; E(0, 1) = 1e4 * y[2]; E(0, 2) = 1e4 * y[1]; E(2, 1) = 6e7 * y[1];
  for (int j = 0; j < 3; j++) E(1, j) = -E(0, j) - E(2, j);
  return 0;
}

RHS(hires) {
  YD; double r = 280 * y[5] * y[7];
  d[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
  d[1] = 1.71 * y[0] - 8.75 * y[1];
  d[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
  d[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
  d[4] = -1.745 * y[4] + 0.43 * (y[5] + y[6]);
  d[5] = -r + 0.69 * (y[3] + y[6]) + 1.71 * y[4] - 0.43 * y[5];
  d[6] = r - 1.81 * y[6]; d[7] = -d[6];
  return 0;
}
JAC(hires_j) {
  YD; double p = 280 * y[7], q = 280 * y[5];
  E(0, 0) = -1.71; E(0, 1) = 0.43; E(0, 2) = 8.32; E(1, 0) = 1.71; E(1, 1) = -8.75;
  E(2, 2) = -10.03; E(2, 3) = 0.43; E(2, 4) = 0.035; E(3, 1) = 8.32; E(3, 2) = 1.71; E(3, 3) = -1.12;
  E(4, 4) = -1.745; E(4, 5) = E(4, 6) = 0.43;
  E(5, 3) = E(5, 6) = 0.69; E(5, 4) = 1.71; E(5, 5) = -p - 0.43; E(5, 7) = -q;
  E(6, 5) = p; E(6, 6) = -1.81; E(6, 7) = q; E(7, 5) = -p; E(7, 6) = 1.81; E(7, 7) = -q;
  return 0;
}

static const double K = (double)N * N;
RHS(ladder) {
  YD; d[0] = 1 + K * (y[1] - 2 * y[0]); d[N - 1] = K * (y[N - 2] - y[N - 1]);
  for (int i = 1; i < N - 1; i++) d[i] = K * (y[i - 1] - 2 * y[i] + y[i + 1]);
  return 0;
}
JAC(ladder_j) {
  int klu = SUNMatGetID(J) == SUNMATRIX_SPARSE, k = 0;
  for (int j = 0; j < N; j++) {
    if (klu) SM_INDEXPTRS_S(J)[j] = k;
    for (int i = j ? j - 1 : 0; i <= j + 1 && i < N; i++, k++) {
      double v = i != j ? K : j == N - 1 ? -K : -2 * K;
      if (klu) SM_INDEXVALS_S(J)[k] = i, SM_DATA_S(J)[k] = v; else B(i, j) = v;
    }
  }
  if (klu) SM_INDEXPTRS_S(J)[N] = k;
  return 0;
}

RHS(chain) { /* y[2i] is the momentum of mass i, y[2i+1] the stretch of the spring before it */
  YD; double next = 0;
  for (int i = N - 1; i >= 0; i--) {
    double q = y[2 * i + 1], w = y[2 * i] - (i ? y[2 * i - 2] : 0), f = q + 0.5 * q * q * q + 0.05 * w;
    d[2 * i + 1] = w; d[2 * i] = next - f; next = f;
  }
  return 0;
}
JAC(chain_j) {
  YD;
  for (int p = 0; p < 2 * N; p += 2) {
    double k = 1 + 1.5 * y[p + 1] * y[p + 1];
    B(p + 1, p) = 1; B(p, p + 1) = -k; B(p, p) = p == 2 * N - 2 ? -0.05 : -0.1;
    if (p) { B(p + 1, p - 2) = -1; B(p - 2, p + 1) = k; B(p, p - 2) = B(p - 2, p) = 0.05; }
  }
  return 0;
}

typedef struct { const char *name; int n, band, steps; double end; CVRhsFn f; CVLsJacFn j; int methods; double y0[2 * N]; } Model;
enum { SOFT = 1 << BDF | 1 << ADAMS_NEWTON | 1 << ADAMS_FIXED };
static Model models[] = {
  {"rlc_series", 2, 0, 500, 5, rlc, rlc_j, SOFT, {0}},
  {"van_der_pol", 2, 0, 1000, 2000, vdp, vdp_j, 1 << BDF, {2}},
  {"robertson", 3, 0, 1000, 40, rob, rob_j, 1 << BDF, {1}},
  {"hires", 8, 0, 1000, 321.8122, hires, hires_j, 1 << BDF, {1, 0, 0, 0, 0, 0, 0, 0.0057}},
  {"ladder_1000", N, 1, 100, 1, ladder, ladder_j, 1 << BDF | 1 << BDF_KLU, {0}},
  {"chain_1000", 2 * N, 3, 100, 20, chain, chain_j, SOFT, {0}},
};

static double cpu(void) { struct timespec s; clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &s); return s.tv_sec * 1e6 + s.tv_nsec / 1e3; }

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

/* Solves into out, repeating for `budget` microseconds; returns the median of 9 batches, or -1. */
static double run(SUNContext ctx, Model *m, int method, double rtol, double arel, const double *peak, double *out, double budget, long *steps) {
  N_Vector y = N_VNew_Serial(m->n, ctx), atol = N_VClone(y);
  size_t row = m->n * sizeof(double);
  for (int i = 0; i < m->n; i++) NV_Ith_S(atol, i) = rtol * arel * peak[i];
  memcpy(NV_DATA_S(y), m->y0, row);
  void *cv = CVodeCreate(method >= ADAMS_NEWTON ? CV_ADAMS : CV_BDF, ctx);
  CVodeInit(cv, m->f, 0, y); CVodeSVtolerances(cv, rtol, atol); CVodeSetMaxNumSteps(cv, 1000000);
  SUNMatrix A = NULL; SUNLinearSolver ls = NULL; SUNNonlinearSolver nls = NULL;
  if (method == ADAMS_FIXED) CVodeSetNonlinearSolver(cv, nls = SUNNonlinSol_FixedPoint(y, 0, ctx));
  else {
    if (method == BDF_KLU) ls = SUNLinSol_KLU(y, A = SUNSparseMatrix(m->n, m->n, 3 * m->n, CSC_MAT, ctx), ctx);
    else if (m->band) ls = SUNLinSol_Band(y, A = SUNBandMatrix(m->n, m->band, m->band, ctx), ctx);
    else ls = SUNLinSol_Dense(y, A = SUNDenseMatrix(m->n, m->n, ctx), ctx);
    CVodeSetLinearSolver(cv, ls, A); CVodeSetJacFn(cv, m->j);
  }
  double sample[9], t;
  int batches = budget > 0 ? 9 : 1, failed = 0;
  for (int b = 0; b < batches; b++) {
    double start = cpu(); int reps = 0;
    do {
      memcpy(NV_DATA_S(y), m->y0, row); memcpy(out, m->y0, row);
      CVodeReInit(cv, 0, y);
      for (int k = 1; k <= m->steps && !failed; k++) {
        failed = CVode(cv, m->end * k / m->steps, y, &t, CV_NORMAL) < 0;
        memcpy(out + k * m->n, NV_DATA_S(y), row);
      }
      reps++;
    } while (cpu() - start < budget / batches);
    sample[b] = (cpu() - start) / reps;
  }
  qsort(sample, batches, sizeof *sample, ascending);
  CVodeGetNumSteps(cv, steps);
  CVodeFree(&cv); SUNLinSolFree(ls); SUNNonlinSolFree(nls); SUNMatDestroy(A); N_VDestroy(y); N_VDestroy(atol);
  return failed ? -1 : sample[batches / 2];
}

int main(int argc, char **argv) {
  SUNContext ctx; SUNContext_Create(SUN_COMM_NULL, &ctx); SUNContext_ClearErrHandlers(ctx);
  for (int i = 0; i < N; i++) models[5].y0[2 * i + 1] = 0.5 * sin(i + 1);
  for (Model *m = models; m < models + 6; m++) {
    size_t size = (size_t)(m->steps + 1) * m->n; long steps;
    double *ref = malloc(size * sizeof *ref), *out = malloc(size * sizeof *out), peak[2 * N];
    for (int i = 0; i < m->n; i++) peak[i] = m->f == chain ? 1 : 1e-6;
    if (run(ctx, m, BDF, 1e-13, 1, peak, ref, 0, &steps) < 0) { fprintf(stderr, "%s: no reference\n", m->name); return 1; }
    char path[4096]; snprintf(path, sizeof path, "%s/%s.f64", argc > 1 ? argv[1] : ".", m->name);
    FILE *f = fopen(path, "wb");
    if (!f || fwrite(ref, sizeof *ref, size, f) != size || fclose(f)) { fprintf(stderr, "cannot write %s\n", path); return 1; }
    memset(peak, 0, sizeof peak);
    for (size_t i = 0; i < size; i++) peak[i % m->n] = fmax(peak[i % m->n], fabs(ref[i]));
    double best = INFINITY, best_err = NAN;
    for (int method = 0; method < METHODS; method++)
      for (double arel = 1; m->methods >> method & 1 && arel > 1e-4; arel *= 1e-3)
        for (double k = 3, last = 1; k < 12; k += 0.25) {
          double err = run(ctx, m, method, pow(10, -k), arel, peak, out, 0, &steps) < 0 ? 1 : 0;
          for (size_t i = 0; i < size; i++) err = fmax(err, fabs(out[i] - ref[i]) / peak[i % m->n]);
          if (err <= 1e-5 && last <= 1e-5) {
            double rtol = pow(10, 0.25 - k), us = run(ctx, m, method, rtol, arel, peak, out, 150e3, &steps);
            fprintf(stderr, "  %s %s rtol %.1e atol %g*rtol*peak: %ld steps, %.1f us, error %.1e\n", m->name, method_name[method], rtol, arel, steps, us, last);
            if (us < best) best = us, best_err = last;
            break;
          }
          last = err;
        }
    printf("%s %.1f %.1e\n", m->name, best, best_err);
    free(ref); free(out);
  }
  SUNContext_Free(&ctx);
}
