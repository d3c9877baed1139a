// Puteri as contestants write it: streams, and trust in the input.
#include <fstream>
using namespace std;

int power(int id) {
    int value = (id / 1000) * (id / 100 % 10);
    if (id / 10 % 10 == 2) value += 8;
    return id % 10 == 3 ? value * value : value;
}

int main() {
    ifstream fin("puteri.in");
    ofstream fout("puteri.out");
    int n, winner = 0, best = 0;
    fin >> n;
    for (int i = 0; i < n; i++) {
        int id;
        fin >> id;
        if (power(id) > best) {
            best = power(id);
            winner = id;
        }
    }
    fout << winner << '\n';
}
