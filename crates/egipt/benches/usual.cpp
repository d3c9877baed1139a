// Egipt as contestants write it: streams, an array of digits, and trust in the input.
#include <fstream>
#include <string>
using namespace std;

const int PLACES = 610;
int digit[PLACES];

int main() {
    ifstream fin("egipt.in");
    ofstream fout("egipt.out");
    string line;
    getline(fin, line);
    for (int n = stoi(line); n > 0; n--) {
        getline(fin, line);
        int place = 0;
        for (int i = (int)line.size() - 1; i >= 0; i--)
            if ('a' <= line[i] && line[i] <= 'z')
                for (int code = line[i]; code > 0; code /= 10) digit[place++] += code % 10;
    }
    int year, carry = 0;
    fin >> year;
    for (int place = 0; place < PLACES; place++) {
        int value = digit[place] * year + carry;
        digit[place] = value % 10;
        carry = value / 10;
    }
    int length = 0, longest = 0, last = 0;
    for (int place = PLACES - 1; place >= 0; place--) {
        length = digit[place] % 2 == 1 ? length + 1 : 0;
        if (length > longest) {
            longest = length;
            last = place;
        }
    }
    for (int place = last + longest - 1; place >= last; place--) fout << digit[place];
    fout << '\n';
}
